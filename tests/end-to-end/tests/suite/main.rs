//! What verdicts alone cannot show: the types, dispatch, names, and the console.

mod agent;
mod allocations;
mod console;
mod dispatch;
mod fallback;
mod forms;
mod live;
mod mapped;
mod names;
mod nulls;
mod options;
mod saving;
mod schemas;
mod shared;
mod types;
mod views;
