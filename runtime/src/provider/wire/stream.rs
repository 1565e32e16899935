//! One provider's stream, which becomes the response that would have come whole.
//! Later events add, and never erase.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::{Draft, Ending, Transcript, WireError};
use crate::decode::Part;

/// The most blocks, items or steps in one streamed response.
const MAX_BLOCKS: usize = 16_384;

pub(crate) type Pushed<'e> = Result<Option<Repeat<'e>>, WireError>;

pub(crate) trait Stream: Debug + Send + Sync {
    fn push<'e>(&mut self, event: Part<'e>, transcript: &mut Transcript) -> Pushed<'e>;

    /// The draft that a [`Route::Text`] names.
    fn draft(&mut self, _block: usize) -> Option<&mut Draft> {
        None
    }

    /// The whole response, or `None` if the provider never said why it stopped.
    fn finish(self: Box<Self>, transcript: &Transcript, close: Close) -> Option<String>;
}

/// How the events came to an end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Close {
    /// There are no more.
    Silence,
    /// With the line `[DONE]`.
    Done,
    /// The program stopped listening, which counts as a cut.
    Abandoned,
}

/// An event that would do nothing but append its `fragment` if it came again with another.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Repeat<'e> {
    pub fragment: Part<'e>,
    /// Strings and numbers that differ each time, and mean nothing.
    pub noise: [Part<'e>; 2],
    pub route: Route,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Route {
    Arguments { call: usize },
    Text { block: usize, key: &'static str, audience: Audience },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Said,
    Thought,
}

impl Audience {
    /// Passes on `text`, if it is a string.
    pub fn hear(self, text: Part<'_>, transcript: &mut Transcript) {
        match self {
            _ if !text.is_string() => {}
            Self::Said => transcript.said.push(text),
            Self::Thought => transcript.thought.push(text),
        }
    }
}

/// The gravest reason to stop that has come.
#[derive(Debug, Default)]
pub(crate) struct Stop(Option<(Ending, String)>);

impl Stop {
    pub fn note(&mut self, reason: &str, ending: Ending, transcript: &mut Transcript) {
        if !reason.is_empty() {
            transcript.seal();
            if self.0.as_ref().is_none_or(|(gravest, _)| ending.gravity() > gravest.gravity()) {
                self.0 = Some((ending, reason.into()));
            }
        }
    }

    pub fn has_come(&self) -> bool {
        self.0.is_some()
    }

    /// Whether the model may not have finished.
    pub fn is_cut(&self) -> bool {
        self.0.as_ref().is_none_or(|(ending, _)| *ending != Ending::Complete)
    }

    /// The reason to give. `cut` is the provider's word for a response that was cut off.
    pub fn reason(&self, close: Close, cut: &'static str) -> Option<&str> {
        let given = self.0.as_ref().map(|(_, reason)| reason.as_str());
        given.or((close == Close::Abandoned).then_some(cut))
    }
}

/// The blocks of a response. An index that is used again stands for the newer block from then on.
#[derive(Debug)]
pub(crate) struct Blocks<B> {
    all: Vec<(u64, B)>,
    latest: BTreeMap<u64, usize>,
}

impl<B> Default for Blocks<B> {
    fn default() -> Self {
        Self { all: Vec::new(), latest: BTreeMap::new() }
    }
}

impl<B> Blocks<B> {
    /// The member `key` of `event`, which says which block it is about.
    pub fn index(event: Part<'_>, key: &str) -> Result<u64, WireError> {
        event.get(key).index().ok_or_else(|| WireError::lacking(key, event))
    }

    pub fn find(&self, index: u64) -> Option<usize> {
        self.latest.get(&index).copied()
    }

    pub fn add(&mut self, index: u64, block: B) -> Result<usize, WireError> {
        if self.all.len() == MAX_BLOCKS {
            return Err(WireError::malformed(format_args!(
                "it is past the limit of {MAX_BLOCKS} blocks"
            )));
        }
        self.latest.insert(index, self.all.len());
        self.all.push((index, block));
        Ok(self.all.len() - 1)
    }

    pub fn get(&mut self, place: usize) -> &mut B {
        &mut self.all[place].1
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Fails if any block has come. What follows a second start is another attempt, and nothing
    /// says that the first was finished.
    pub fn refuse_restart(&self) -> Result<(), WireError> {
        if self.all.is_empty() { Ok(()) } else { Err(WireError::restarted()) }
    }

    pub fn in_order(mut self) -> impl Iterator<Item = B> {
        self.all.sort_by_key(|(index, _)| *index);
        self.all.into_iter().map(|(_, block)| block)
    }
}
