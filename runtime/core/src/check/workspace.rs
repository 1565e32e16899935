//! What the evaluator keeps between questions about one tape.
//!
//! A verdict is kept only if it took real work, and from then on counts as none. So asking again
//! costs at most [`WORTH_KEEPING`], which makes the whole linear, and small calls keep nothing.

use std::cell::Cell;
use std::collections::HashMap;

use super::frame::{Frame, Goal};
use crate::json::{Hashes, Instance};
use crate::schema::NodeId;
use crate::spare;

/// In units of about one node applied to one value.
const WORTH_KEEPING: u64 = 64;

thread_local! {
    /// The last workspace's stack, if it was small. Every refusal and repair needs one.
    static SPARE: Cell<Vec<NodeId>> = const { Cell::new(Vec::new()) };
}

#[derive(Debug)]
pub struct Workspace {
    /// The work so far that no kept verdict stands for.
    pub(super) work: u64,
    pub(super) frames: Vec<Frame>,
    pub(super) hashes: Option<Hashes>,
    /// A stack of sets of nodes, each of which applies to one value on the path being walked.
    pub applied: Vec<NodeId>,
    kept: Option<Box<Kept>>,
}

#[derive(Debug, Default)]
struct Kept {
    /// Whether a token has any verdict, which saves hashing for most.
    marked: Vec<bool>,
    matches: HashMap<(u32, Goal), bool>,
    closings: HashMap<(u32, Vec<NodeId>), bool>,
}

impl Default for Workspace {
    #[inline]
    fn default() -> Self {
        let applied = spare::take(&SPARE);
        Self { work: 0, frames: Vec::new(), hashes: None, applied, kept: None }
    }
}

impl Drop for Workspace {
    #[inline]
    fn drop(&mut self) {
        if (1..=1024).contains(&self.applied.capacity()) {
            self.applied.clear();
            spare::keep(&SPARE, std::mem::take(&mut self.applied));
        }
    }
}

impl Workspace {
    /// Prepares for another tape.
    pub fn forget(&mut self) {
        (self.hashes, self.kept) = (None, None);
    }

    pub(super) fn matched(&self, goal: Goal, value: Instance<'_>) -> Option<bool> {
        self.about(value)?.matches.get(&(value.index, goal)).copied()
    }

    pub(super) fn keep_match(&mut self, goal: Goal, value: Instance<'_>, since: u64, passed: bool) {
        if let Some(kept) = self.room(value, since) {
            kept.matches.insert((value.index, goal), passed);
        }
    }

    /// The verdict of closing `value` under the nodes `applied[set..]`.
    pub(super) fn closed(&self, set: usize, value: Instance<'_>) -> Option<bool> {
        self.about(value)?.closings.get(&(value.index, self.applied[set..].to_vec())).copied()
    }

    pub(super) fn keep_closing(
        &mut self,
        set: usize,
        value: Instance<'_>,
        since: u64,
        passed: bool,
    ) {
        if self.room(value, since).is_some()
            && let Some(kept) = &mut self.kept
        {
            kept.closings.insert((value.index, self.applied[set..].to_vec()), passed);
        }
    }

    fn about(&self, value: Instance<'_>) -> Option<&Kept> {
        self.kept.as_deref().filter(|kept| kept.marked[value.index as usize])
    }

    /// Where to keep a verdict on `value`, if the work done `since` is worth it.
    fn room(&mut self, value: Instance<'_>, since: u64) -> Option<&mut Kept> {
        if self.work - since < WORTH_KEEPING {
            return None;
        }
        self.work = since + 1;
        let kept = self.kept.get_or_insert_default();
        kept.marked.resize(value.tape.root().end() as usize, false);
        kept.marked[value.index as usize] = true;
        Some(kept)
    }
}
