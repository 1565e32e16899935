//! What verdicts alone cannot show: the types, dispatch, names, and the console.

mod allocations;
mod console;
mod dispatch;
mod names;
mod options;
mod schemas;
mod types;
