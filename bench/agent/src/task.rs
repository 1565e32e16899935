//! What every agent is given.

use std::fmt::{Debug, Display};

use toolcast_runtime::Provider;

use crate::Result;
use crate::server::Server;
use crate::tools::Tool;

/// Only named: every request goes to a [`Server`].
pub const URL: &str = "http://provider.invalid/v1";
pub const KEY: &str = "a-key";
pub const MODEL: &str = "m";
pub const MAX_TOKENS: u64 = 4096;
pub const SYSTEM: &str = "You answer from the user's notes.";
pub const QUESTION: &str = "What did I write about the harbour?";

pub struct Task<'a> {
    pub provider: Provider,
    pub tools: &'a [Tool],
    pub max_steps: usize,
    pub server: &'a Server,
}

/// An agent that has answered the question once, to make its history. Each call asks again after that history.
pub type Run = Box<dyn Fn() -> Result<String>>;

/// The handler's reply names every argument, so the next request shows what was run.
pub fn find_notes(text: &str, count: impl Display, order: Option<impl Debug>) -> String {
    format!("Found {count} notes, in the order {order:?}, for: {text}")
}
