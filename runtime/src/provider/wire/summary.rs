//! What a response says about itself: its id, and the tokens that it used.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::decode::Part;

/// Tokens, counted the same way for every provider. What a provider does not report is 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Usage {
    /// All that the model read, from a cache or not.
    pub input_tokens: u64,
    /// The part of the input that was read from a cache.
    pub cached_tokens: u64,
    /// The part of the input that was written to a cache.
    pub cache_write_tokens: u64,
    /// All that the model wrote, its reasoning included.
    pub output_tokens: u64,
    /// The part of the output that was reasoning.
    pub reasoning_tokens: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        let add = |count: &mut u64, more| *count = count.saturating_add(more);
        add(&mut self.input_tokens, more.input_tokens);
        add(&mut self.cached_tokens, more.cached_tokens);
        add(&mut self.cache_write_tokens, more.cache_write_tokens);
        add(&mut self.output_tokens, more.output_tokens);
        add(&mut self.reasoning_tokens, more.reasoning_tokens);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub id: Option<String>,
    pub usage: Usage,
    /// Where the provider ran the model's code.
    pub container: Option<String>,
    /// One of the provider's own tools is still to run, once the calls have their results.
    pub has_open_server_call: bool,
}

impl Summary {
    pub fn new(id: Part<'_>, usage: Usage) -> Self {
        Self { id: id.as_str().map(Into::into), usage, ..Self::default() }
    }
}

/// The sum of the counts that `usage` has under `keys`.
pub(crate) fn tokens(usage: Part<'_>, keys: &[&str]) -> u64 {
    keys.iter().filter_map(|key| usage.get(key).index()).fold(0, u64::saturating_add)
}
