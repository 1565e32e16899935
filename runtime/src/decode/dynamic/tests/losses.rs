//! What serde would drop or change without a word is refused, and nothing else is.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::net::IpAddr;
use std::ops::Not;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{decode, place};
use crate::decode::tests::on_small_stack;
use crate::{BoundedString, FaultKind};

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Serialize, Deserialize)] $item)* };
}

#[track_caller]
fn takes<A: Serialize + DeserializeOwned>(text: &str) {
    assert_eq!(decode::<A>(text).err().map(|error| error.to_string()), None, "{text:.200}");
}

fn many(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

types! {
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[serde(tag = "op", rename_all = "snake_case", rename_all_fields = "camelCase")]
    enum Step {
        #[serde(alias = "rm")]
        Delete {
            #[serde(alias = "file")]
            path: String,
            #[serde(default, alias = "dry")]
            dry_run: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            note: Option<String>,
        },
        Touch {
            path: String,
            #[serde(default)]
            create: bool,
        },
        Ping { host: IpAddr },
        Wait,
    }

    /// Puts all of a `T` into serde's buffer.
    #[serde(untagged)]
    enum Buffered<T> {
        It(T),
    }

    #[serde(untagged)]
    enum Either<A, B> {
        First(A),
        Second(B),
    }

    struct Path {
        path: String,
    }

    struct Care {
        dry_run: bool,
        depth: u8,
    }

    struct Flat<T> {
        path: String,
        #[serde(flatten)]
        rest: T,
    }
}

#[test]
fn a_tagged_enum_drops_no_member() {
    for (text, pointer) in [
        (r#"{"op":"touch","path":"/","dryRun":true}"#, "/dryRun"),
        (r#"{"op":"touch","path":"/","note":null}"#, "/note"),
        (r#"{"op":"touch","path":"/","o":{"a":1}}"#, "/o"),
        (r#"{"op":"wait","pa\u0074h":[[]]}"#, "/path"),
        // The default of `create` is alike, but is not it.
        (r#"{"op":"touch","path":"/","dry":false}"#, "/dry"),
    ] {
        assert_eq!(place::<Step>(text), pointer);
    }
}

#[test]
fn an_untagged_enum_drops_no_member() {
    type Purge = Either<Care, Path>;
    takes::<Purge>(r#"{"path":"/"}"#);
    for value in ["true", "false", "null", "\"yes\""] {
        assert_eq!(place::<Purge>(&format!(r#"{{"path":"/","dry_run":{value}}}"#)), "/dry_run");
    }
    // Alone, the first item would be read whole.
    type Lists = Either<Vec<Flat<Care>>, Vec<Path>>;
    let text = r#"[{"path":"/","dry_run":true,"depth":1},{"path":"/"}]"#;
    assert_eq!(place::<Lists>(text), "/0/dry_run");
    assert_eq!(place::<Either<Vec<i64>, Vec<f64>>>("[9007199254740993,0.5]"), "/0");
    assert_eq!(place::<Either<[f32; 2], Value>>("[0,1e300]"), "/1");
    assert_eq!(place::<Buffered<(f32, u64)>>("[16777217,16777217]"), "/0");
}

#[test]
fn a_null_that_picks_another_variant_is_not_dropped() {
    types! {
        struct Assign {
            path: String,
            keeper: String,
        }
    }
    assert_eq!(place::<Either<Assign, Path>>(r#"{"path":"/","keeper":null}"#), "/keeper");
    assert_eq!(place::<HashMap<IpAddr, Option<u8>>>(r#"{"::01":null,"::1":5}"#), "/::01");
}

#[test]
fn a_field_that_is_skipped_in_writing_swallows_no_value() {
    types! {
        #[derive(Default)]
        enum Mode {
            Fast,
            #[default]
            #[serde(other)]
            Normal,
        }
        struct Run {
            #[serde(default, skip_serializing_if = "is_normal")]
            mode: Mode,
        }
    }
    fn is_normal(mode: &Mode) -> bool {
        matches!(mode, Mode::Normal)
    }
    takes::<Run>(r#"{"mode":"Fast"}"#);
    assert_eq!(place::<Run>(r#"{"mode":"Dry"}"#), "/mode");
    assert_eq!(place::<Flat<Run>>(r#"{"path":"/","mode":"Dry"}"#), "/mode");
}

#[test]
fn renamed_members_are_paired_by_their_values() {
    types! {
        #[serde(rename_all(deserialize = "camelCase"))]
        struct Place {
            line_no: u8,
            col: u8,
        }
        #[serde(rename_all(deserialize = "camelCase"))]
        struct Span {
            start_at: Place,
            end_at: Place,
        }
    }
    takes::<Buffered<Span>>(r#"{"endAt":{"lineNo":3,"col":4},"startAt":{"lineNo":1,"col":2}}"#);
}

#[test]
fn a_batch_in_many_groups_is_checked_within_the_budget() {
    for step in [r#"{"op":"delete","path":"/","note":null}"#, r#"{"op":"rm","path":"/"}"#] {
        let groups = many(100, |group| format!(r#""{group}":[{}]"#, many(30, |_| step.into())));
        takes::<BTreeMap<String, Vec<Step>>>(&format!("{{{groups}}}"));
    }
}

#[test]
fn a_flattened_member_is_not_dropped() {
    types! {
        struct Paging {
            #[serde(skip_serializing_if = "Option::is_none")]
            page: Option<u32>,
            #[serde(default, skip_serializing_if = "Not::not")]
            all: bool,
        }
    }
    takes::<Flat<Option<Care>>>(r#"{"path":"/","dry_run":true,"depth":1}"#);
    takes::<Flat<Option<Paging>>>(r#"{"path":"/","all":false}"#);
    takes::<Flat<Option<Paging>>>(r#"{"path":"/","page":null,"all":true}"#);
    takes::<Flat<BTreeMap<String, Value>>>(r#"{"a":[1.50,{"b":null}],"path":"/","c":1e2}"#);
    assert_eq!(place::<Flat<Option<Care>>>(r#"{"path":"/","dry_run":true}"#), "/dry_run");
    assert_eq!(place::<Flat<Option<Paging>>>(r#"{"path":"/","page":-1}"#), "/page");
    assert_eq!(place::<Flat<Care>>(r#"{"path":"/","dry_run":true,"depth":1,"x":0}"#), "/x");
}

#[test]
fn what_is_written_differently_is_not_lost() {
    for text in [
        r#"{"op":"delete","path":"/","note":null}"#,
        r#" { "dry" : false , "file" : "/" , "op" : "rm" } "#,
        r#"{"op":"delete","path":"\u0061","dryRun":true}"#,
        r#"{"op":"ping","host":"0::0001"}"#,
    ] {
        takes::<Step>(text);
    }
    types! {
        struct Odd {
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            tags: Vec<String>,
            #[serde(alias = "todo")]
            steps: Vec<Step>,
            #[serde(alias = "n")]
            id: u64,
        }
    }
    let odd = |more| format!(r#"{{"tags":[],"n":123456789,"todo":[{{"op":"wait"{more}}}]}}"#);
    takes::<Buffered<Odd>>(&odd(""));
    assert_eq!(place::<Buffered<Odd>>(&odd(r#","x":1"#)), "/todo/0/x");
}

#[test]
fn no_number_changes_in_the_buffer() {
    takes::<Buffered<Vec<f32>>>("[0.1,42,0.123456789,16777216,123456792,1e30,-0.0]");
    takes::<Buffered<Vec<f64>>>("[42,0.1,6.02e17,1.2345678901234567e19,1152921504606846976,1e300]");
    takes::<Buffered<Vec<u64>>>("[42.0,18446744073709551615]");
    for number in ["1e300", "1e-60", "16777217", "123456790"] {
        assert_eq!(place::<Buffered<Vec<f32>>>(&format!("[1,{number}]")), "/1");
    }
    for number in ["9007199254740993", "1152921504606847000"] {
        assert_eq!(place::<Buffered<Vec<f64>>>(&format!("[{number}]")), "/0");
    }
    types! {
        struct Load {
            #[serde(alias = "kg")]
            kilos: f32,
        }
    }
    takes::<Buffered<Load>>(r#"{"kg":0.1}"#);
    assert_eq!(place::<Buffered<Load>>(r#"{"kg":1e300}"#), "/kg");
}

#[test]
fn a_set_may_change_its_order_and_hold_an_item_once() {
    takes::<Buffered<HashSet<u64>>>(&format!("[{}]", many(500, |n| (n * 123_456_789).to_string())));
    takes::<Buffered<BTreeSet<IpAddr>>>(r#"["::02","::1","::2"]"#);
    let delete = r#"{"op":"delete","path":"/","dryRun":true}"#;
    let set = |more| format!(r#"[{{"op":"touch","path":"/"{more}}},{delete},{delete}]"#);
    takes::<HashSet<Step>>(&set(""));
    // Sorted, the item in its place has that member.
    let text = format!(r#"[{{"op":"touch","path":"/","dryRun":true}},{delete}]"#);
    assert_eq!(place::<BTreeSet<Step>>(&text), "/0/dryRun");
    assert_eq!(place::<HashSet<Step>>(&set(r#","x":1"#)), "/0/x");
}

#[test]
fn two_spellings_of_a_key_do_not_become_one() {
    type Hosts = HashMap<IpAddr, u8>;
    takes::<Hosts>(r#"{"::01":1,"::02":2}"#);
    takes::<Buffered<Hosts>>(r#"{"::01":1,"::02":2}"#);
    assert_eq!(place::<Hosts>(r#"{"::01":1,"::1":2}"#), "/::01");
    assert_eq!(place::<Buffered<Hosts>>(r#"{"::1":1,"::01":2}"#), "/::1");
    let wide = many(2000, |n| format!(r#""0::{n:x}":1"#));
    takes::<Hosts>(&format!("{{{wide}}}"));
    assert_eq!(place::<Hosts>(&format!(r#"{{"::0005":2,{wide}}}"#)), "/::0005");
}

#[test]
fn a_catch_all_variant_and_an_unread_field_take_nothing() {
    types! {
        enum Mode {
            #[serde(alias = "quick")]
            Fast,
            #[serde(other)]
            Unknown,
        }
        #[serde(tag = "op")]
        enum Tagged {
            Run {
                #[serde(skip_deserializing)]
                user: String,
                #[serde(skip_deserializing)]
                force: bool,
            },
            #[serde(other)]
            Unknown,
        }
    }
    takes::<Vec<Mode>>(r#"["quick","Unknown",{"Fast":null}]"#);
    takes::<Buffered<Vec<Mode>>>(r#"["quick","Unknown",{"Fast":null}]"#);
    assert_eq!(place::<Vec<Mode>>(r#"["Fast","Dry"]"#), "/1");
    assert_eq!(place::<Buffered<Vec<Mode>>>(r#"["Fast","Dry"]"#), "/1");
    assert_eq!(place::<Mode>(r#"{"Dry":null}"#), "/Dry");
    assert_eq!(place::<Tagged>(r#"{"op":"Halt"}"#), "/op");
    assert_eq!(place::<Tagged>(r#"{"op":"Run","user":"root"}"#), "/user");
    assert_eq!(place::<Tagged>(r#"{"op":"Run","force":true}"#), "/force");
    takes::<Tagged>(r#"{"op":"Run","force":false}"#);
}

#[test]
fn an_adjacently_tagged_enum_drops_no_member_in_either_order() {
    types! {
        #[serde(tag = "t", content = "c")]
        enum Adjacent {
            Move { by: f32 },
            Stop,
        }
    }
    for text in [
        r#"{"t":"Move","c":{"by":0.1}}"#,
        r#"{"c":{"by":1},"t":"Move"}"#,
        r#"{"t":"Stop","c":null}"#,
    ] {
        takes::<Adjacent>(text);
    }
    assert_eq!(place::<Adjacent>(r#"{"t":"Move","c":{"by":1,"x":1}}"#), "/c/x");
    assert_eq!(place::<Adjacent>(r#"{"c":{"by":1,"x":1},"t":"Move"}"#), "/c/x");
    assert_eq!(place::<Adjacent>(r#"{"c":{"by":1e300},"t":"Move"}"#), "/c/by");
}

#[test]
fn a_type_that_buffers_or_gives_up_by_itself_is_checked_too() {
    fn through_value<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Path>, D::Error> {
        serde_json::from_value(Value::deserialize(from)?).map_err(Error::custom)
    }
    fn or_zero<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
        Ok(u8::deserialize(from).unwrap_or(0))
    }
    types! {
        struct Own {
            #[serde(default, deserialize_with = "through_value")]
            at: Option<Path>,
            #[serde(default, deserialize_with = "or_zero")]
            n: u8,
        }
    }
    takes::<Own>(r#"{"at":{"path":"/"},"n":7}"#);
    assert_eq!(place::<Own>(r#"{"at":{"path":"/","x":1}}"#), "/at/x");
    assert_eq!(place::<Own>(r#"{"n":300}"#), "/n");
}

#[test]
fn a_default_that_differs_each_time_proves_nothing() {
    fn next_id() -> u32 {
        thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
        LAST.replace(LAST.get() + 1)
    }
    types! {
        struct Stamped {
            #[serde(default = "next_id")]
            id: u32,
            #[serde(alias = "b")]
            a: bool,
        }
    }
    takes::<Buffered<[Stamped; 2]>>(r#"[{"a":true},{"b":true}]"#);
    assert_eq!(place::<Buffered<Stamped>>(r#"{"a":true,"x":null}"#), "/x");
}

#[test]
fn only_a_type_that_buffers_is_written_and_it_must_be_writable() {
    #[derive(Deserialize)]
    struct Unwritable<T>(T);

    impl<T> Serialize for Unwritable<T> {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("a secret"))
        }
    }
    type Direct = (Care, Option<Value>, BTreeMap<String, Vec<Value>>, BoundedString<1>, IpAddr);
    takes::<Unwritable<Direct>>(r#"[{"dry_run":true,"depth":1},{"a":[1]},{"b":[{}]},"c","::01"]"#);
    let error = decode::<Unwritable<Vec<Step>>>(r#"[{"op":"wait"}]"#).err().unwrap();
    assert!(error.faults()[0].pointer() == "/0" && !error.to_string().contains("secret"));
}

#[test]
fn every_item_of_a_long_batch_is_checked() {
    types! {
        struct Batches {
            first: Vec<Step>,
            at: (u8, u8),
            essay: String,
            second: BTreeMap<String, Step>,
        }
    }
    let step = |n| format!(r#"{{"op":"rm","file":"{n}","note":null}}"#);
    let (first, second) = (many(3000, step), many(3000, |n| format!(r#""{n}":{}"#, step(n))));
    let essay = "é".repeat(50_000);
    let batches = |last| {
        format!(
            r#"{{"second":{{{second}}},"at":[1,2],"essay":"{essay}","first":[{first},{{"op":"wait"{last}}}]}}"#
        )
    };
    takes::<Buffered<Batches>>(&batches(""));
    assert_eq!(place::<Batches>(&batches(r#","note":null"#)), "/first/3000/note");
}

#[test]
fn a_call_that_takes_too_long_to_check_is_refused() {
    // No item of a fixed array can be read alone.
    let step = format!(r#"{{"op":"rm","file":"{}","note":null}}"#, "x".repeat(30_000));
    let error = decode::<[Step; 32]>(&format!("[{}]", many(32, |_| step.clone()))).err().unwrap();
    assert_eq!(error.faults()[0].kind(), FaultKind::Limit);
}

#[test]
fn checks_inside_checks_do_not_multiply() {
    thread_local!(static READS: Cell<usize> = const { Cell::new(0) });
    /// As a generated type does that has a mapped one in it.
    fn decoded<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Box<Buffered<Node>>>, D::Error> {
        READS.set(READS.get() + 1);
        decode(&Value::deserialize(from)?.to_string()).map_err(Error::custom)
    }
    types! {
        struct Node {
            host: IpAddr,
            #[serde(deserialize_with = "decoded")]
            child: Option<Box<Buffered<Node>>>,
        }
    }
    takes::<Buffered<Node>>(&(r#"{"host":"::01","child":"#.repeat(12) + "null" + &"}".repeat(12)));
    assert!(READS.get() < 1000, "{}", READS.get());
}

#[test]
fn the_deepest_call_is_checked_on_a_small_stack() {
    types! {
        struct Tree {
            #[serde(alias = "kids")]
            children: Vec<Tree>,
        }
    }
    on_small_stack(|| {
        let leaf = r#"{"kids":[]}"#;
        let tree = format!(r#"{{"kids":[{leaf},"#).repeat(62) + leaf + &"]}".repeat(62);
        takes::<Buffered<Tree>>(&tree);
    });
}
