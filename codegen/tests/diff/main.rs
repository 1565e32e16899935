//! `toolcast-codegen diff`: its verdicts on named and on random changes, and what it prints.

mod command;
mod mutations;
mod run;
mod verdicts;

// The random schemas of `tests/exactness`, with the values and the oracle that go with them.
#[allow(dead_code)]
#[path = "../../../tests/exactness/tests/properties/oracle.rs"]
mod oracle;
#[path = "../../../tests/exactness/random/mod.rs"]
mod random;
#[allow(dead_code)]
#[path = "../../../tests/exactness/tests/properties/values.rs"]
mod values;
