//! One call of a stream that is being watched.

use super::pipeline::Pipeline;
use crate::check::CallError;
use crate::live::{Added, IncrementalChecker};
use crate::tool::{Live, LiveValue, Toolset};

/// A call that the model is writing. What it shows is not yet known to be valid.
#[derive(Debug)]
pub struct LiveCall<T: Toolset> {
    name: String,
    source: Source<T>,
}

#[derive(Debug)]
enum Source<T: Toolset> {
    Generated(Box<Live<T>>),
    Registered(Box<LiveValue>),
    /// No tool that may run has its name.
    Unknown(CallError),
}

impl<T: Toolset> LiveCall<T> {
    pub(crate) fn new(pipeline: &Pipeline<T>, wire_name: &str) -> Self {
        let offered = pipeline.definitions.resolve(wire_name);
        let source = offered.filter(|tool| pipeline.allows(tool)).and_then(|tool| {
            let (name, options) = (tool.name(), pipeline.options_for(tool));
            Some(match pipeline.registry.get(name) {
                Some(entry) => Source::Registered(Box::new(entry.input.live(&options))),
                None => Source::Generated(Box::new(Live::with_options(name, &options).ok()?)),
            })
        });
        let source = source.unwrap_or_else(|| Source::Unknown(pipeline.unknown(wire_name)));
        Self { name: offered.map_or(wire_name, |tool| tool.name()).into(), source }
    }

    /// A refusal is kept, for [`refusal`](Self::refusal) to give.
    pub(crate) fn push(&mut self, fragment: &str) {
        _ = match &mut self.source {
            Source::Generated(live) => live.push(fragment),
            Source::Registered(live) => live.push(fragment),
            Source::Unknown(_) => Ok(()),
        };
    }

    fn checker(&self) -> Result<&IncrementalChecker, &CallError> {
        match &self.source {
            Source::Generated(live) => Ok(&live.checker),
            Source::Registered(live) => Ok(&live.checker),
            Source::Unknown(error) => Err(error),
        }
    }

    /// The tool's own name, even if it was called by an alias.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Why no valid call can come of it, once that is certain.
    pub fn refusal(&self) -> Option<&CallError> {
        self.checker().map_or_else(Some, IncrementalChecker::refusal)
    }

    /// As [`Live::snapshot_json`].
    pub fn snapshot_json(&self) -> String {
        self.checker().map_or_else(|_| "{}".into(), IncrementalChecker::snapshot_json)
    }

    /// As [`Live::partial`].
    pub fn partial(&self) -> Option<&T::Partial> {
        if let Source::Generated(live) = &self.source { live.partial() } else { None }
    }

    /// The text that was added to each string when the arguments last grew.
    pub fn added(&self) -> impl Iterator<Item = Added<'_>> {
        self.checker().into_iter().flat_map(IncrementalChecker::added)
    }

    /// As [`Live::is_finished`].
    pub fn is_finished(&self, pointer: &str) -> bool {
        match &self.source {
            Source::Generated(live) => live.is_finished(pointer),
            Source::Registered(live) => live.is_finished(pointer),
            Source::Unknown(_) => false,
        }
    }
}
