//! A call to a generated tool, while it is being written.

use super::Toolset;
use super::toolset::{find, parse_for};
use crate::check::{CallError, Options, Schema};
use crate::decode::partial::Viewer;
use crate::live::{Added, IncrementalChecker};
use crate::repair::Repair;

/// Reads a call's arguments in fragments, as the model writes them. It shows what has come, and
/// refuses the call as soon as no valid one can follow.
///
/// ```
/// use toolcast_runtime::{CallError, Live, Toolset};
///
/// fn follow<T: Toolset>(name: &str, fragments: &[&str]) -> Result<T::Call, CallError> {
///     let mut live = Live::<T>::new(name)?;
///     for fragment in fragments {
///         live.push(fragment)?;
///         live.added().for_each(|added| print!("{}", added.text()));
///     }
///     live.finish()
/// }
/// ```
///
/// What it shows is not yet known to be a valid call. Only [`finish`](Self::finish) gives one.
#[derive(Debug)]
pub struct Live<T: Toolset> {
    tool: T,
    /// Kept, since looking it up takes longer than reading a fragment.
    schema: Schema<'static>,
    pub(crate) checker: IncrementalChecker,
    viewer: Viewer<T::Partial>,
}

impl<T: Toolset> Live<T> {
    /// Starts a call to the tool `name`, with no repairs and the default limits.
    ///
    /// # Errors
    /// No tool has that name.
    pub fn new(name: &str) -> Result<Self, CallError> {
        Self::with_options(name, &Options::new())
    }

    /// As [`new`](Self::new), with the limits and repairs of `options`. A fault that one of those
    /// repairs might fix waits for [`finish`](Self::finish).
    ///
    /// | Allowed | What waits |
    /// |---|---|
    /// | Any repair | A call that is not an object |
    /// | Those of keys and values, such as `Stringified` | Faults of keys, types, `enum` strings and whole containers. Never a range, a string's length, pattern or format, or `maxItems` |
    /// | Those of text, such as `TrailingComma` | Text that is not JSON. The views stop growing there |
    /// | `NullAsAbsent`, `DroppedKey` | `null` for a member that is not required; the keys that are named |
    /// | `Placeholder`, `WrappedCall` | A call that is `{}`; the top-level member `name` |
    ///
    /// The views show what was sent, and not what a repair will make of it.
    ///
    /// # Errors
    /// No tool has that name.
    pub fn with_options(name: &str, options: &Options) -> Result<Self, CallError> {
        let tool = find::<T>(name)?;
        let viewer = Viewer::new(tool.empty_view(), options);
        let checker = IncrementalChecker::new(options);
        Ok(Self { tool, schema: tool.spec().input(), checker, viewer })
    }

    /// The tool that is called.
    pub fn tool(&self) -> T {
        self.tool
    }

    /// Reads the next fragment, which may end anywhere, even inside an escape.
    ///
    /// The error has only the faults at the offending place, worded from the text so far, such as "at least
    /// 11 items". Fragments that follow it are still kept for [`finish`](Self::finish).
    ///
    /// # Errors
    /// No valid call starts with the text so far. Every later push gives the same error.
    pub fn push(&mut self, fragment: &str) -> Result<(), CallError> {
        self.checker.push(fragment, self.schema, &mut self.viewer)
    }

    /// The error that [`push`](Self::push) has given, if any.
    pub fn refusal(&self) -> Option<&CallError> {
        self.checker.refusal()
    }

    /// The arguments so far, as a JSON object. It has strings as far as they have come, and other scalars
    /// once they are whole. Nothing in it is ever taken back, and a refusal stops it. It starts as `{}`, and
    /// has a key once its value shows.
    pub fn snapshot_json(&self) -> String {
        self.checker.snapshot_json()
    }

    /// The typed view of the arguments so far, if the generator was asked for this tool's.
    ///
    /// It is updated in place, and no default is filled in. A `BoundedString` is a `String` there, and a list
    /// or a map a `Vec` or `BTreeMap` of views. Where `Args` is no struct, `partial::Args` is an `Option`.
    /// Views derive `Debug`, `Clone`, `PartialEq` and `Default`, and get none of the generator's attributes.
    ///
    /// A view leaves out a value that waits for a repair and the items after it, a map's entry whose key is
    /// over 1,024 bytes, a member's `null` under [`Options::forced_nulls`], and whatever would pass the limit
    /// on decoded size.
    pub fn partial(&self) -> Option<&T::Partial> {
        self.viewer.view.as_ref()
    }

    /// The text that the last [`push`](Self::push) added to each string, in order.
    pub fn added(&self) -> impl Iterator<Item = Added<'_>> {
        self.checker.added()
    }

    /// Whether the value at the JSON pointer has come to its end. `""` is the whole call.
    pub fn is_finished(&self, pointer: &str) -> bool {
        self.checker.is_finished(self.schema.rules, pointer)
    }

    /// Decodes all that was pushed, exactly as `Call::parse_with` does.
    ///
    /// # Errors
    /// The arguments break the schema or a limit, or stop before their end.
    pub fn finish(self) -> Result<T::Call, CallError> {
        self.finish_with_repairs().map(|(call, _)| call)
    }

    /// As [`finish`](Self::finish), with the repairs that were made.
    ///
    /// # Errors
    /// The arguments break the schema or a limit, or stop before their end.
    pub fn finish_with_repairs(self) -> Result<(T::Call, Vec<Repair>), CallError> {
        let Self { tool, checker, viewer, .. } = self;
        // The call holds all that the view does, so the two are never in memory together.
        drop(viewer);
        checker.finish(Some(tool.name()), |text, options| parse_for(tool, text, options))
    }
}
