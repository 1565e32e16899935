//! A stream as events that are the same for every provider, with each call checked as it comes.

use std::mem;

use super::pipeline::Pipeline;
use super::{LiveCall, Round, RoundCall, TurnError};
use crate::check::CallError;
use crate::decode::Part;
use crate::provider::StreamReader;
use crate::provider::wire::{StreamEnd, StreamedCall, WireFault, WireResult};
use crate::tool::Toolset;

/// An [`Assembler`](crate::Assembler) that also reports what the model is doing.
/// [`Turn::watch`](crate::Turn::watch) makes one.
///
/// ```
/// use toolcast_runtime::{Event, Round, Toolset, Turn, TurnError};
///
/// fn show<T: Toolset>(turn: &Turn<T>, lines: &[&str]) -> Result<Round, TurnError> {
///     let mut watch = turn.watch();
///     for line in lines {
///         for event in watch.push(line)? {
///             match event {
///                 Event::Text(text) => print!("{text}"),
///                 Event::ArgumentsGrew { call } => println!("{}", watch[call].snapshot_json()),
///                 Event::CallRefused { .. } => return watch.stop(),
///                 _ => {}
///             }
///         }
///     }
///     turn.read(&watch.finish()?)
/// }
/// ```
#[derive(Debug)]
pub struct Watch<T: Toolset> {
    pipeline: Pipeline<T>,
    reader: StreamReader,
    /// For each streamed call, how far it has been reported.
    progress: Vec<Progress>,
    /// In the order in which they were reported as started.
    calls: Vec<LiveCall<T>>,
}

/// Something that a stream has done. A `call` indexes the [`Watch`], and counts from 0.
///
/// Chat Completions ends its calls at the finish reason. Gemini and Ollama send a call whole, so it starts,
/// grows and ends at once, except under Vertex's `partialArgs`. If a server starts a call's arguments again,
/// its views stand still until it ends.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// More of the assistant's answer.
    Text(String),
    /// More of its thinking.
    Thinking(String),
    /// A call has begun.
    #[non_exhaustive]
    CallStarted {
        /// Which call.
        call: usize,
        /// The id that the provider gave it.
        id: Option<String>,
        /// The tool's own name, even if it was called by an alias.
        name: String,
    },
    /// More of a call's arguments can be seen.
    ArgumentsGrew {
        /// Which call.
        call: usize,
    },
    /// No valid call can come of it. The program may go on listening, or [stop](Watch::stop).
    CallRefused {
        /// Which call.
        call: usize,
        /// What the model would be told.
        error: CallError,
    },
    /// The provider has said that a call is over. It may still be refused when it is run.
    CallEnded {
        /// Which call.
        call: usize,
    },
}

#[derive(Debug, Default)]
struct Progress {
    call: Option<usize>,
    /// The bytes of its name, and of its arguments, that have been taken.
    name_bytes: usize,
    argument_bytes: usize,
    is_refused: bool,
    has_ended: bool,
}

impl<T: Toolset> Watch<T> {
    pub(crate) fn new(mut pipeline: Pipeline<T>) -> Self {
        // It runs no hook, and must not keep alive what one has captured.
        pipeline.hooks.before.clear();
        pipeline.hooks.after.clear();
        let reader = StreamReader::new(pipeline.definitions.provider());
        Self { pipeline, reader, progress: Vec::new(), calls: Vec::new() }
    }

    /// Takes what [`Assembler::push`](crate::Assembler::push) does, and says what came of it.
    ///
    /// # Errors
    /// As `Assembler::push`. A call that is refused is an event, and no error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, event: &str) -> Result<Vec<Event>, TurnError> {
        self.read(event).map_err(TurnError::wire)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read(&mut self, event: &str) -> WireResult<Vec<Event>> {
        self.reader.push(event)?;
        Ok(if self.reader.state.has_news() { self.news() } else { Vec::new() })
    }

    /// What has happened since this was last called.
    fn news(&mut self) -> Vec<Event> {
        let (state, mut events) = (&mut self.reader.state, Vec::with_capacity(2));
        if !state.thinking.content.is_empty() {
            events.push(Event::Thinking(mem::take(&mut state.thinking.content)));
        }
        if !state.text.is_empty() {
            events.push(Event::Text(state.text.take()));
        }
        if self.progress.len() < state.calls.len() {
            self.progress.resize_with(state.calls.len(), Progress::default);
        }
        for place in 0..state.changed.len() {
            self.report(self.reader.state.changed[place], &mut events);
        }
        self.reader.state.changed.clear();
        events
    }

    /// The calls that have started.
    pub fn calls(&self) -> &[LiveCall<T>] {
        &self.calls
    }

    /// The whole response, as JSON, for the turn to run.
    ///
    /// # Errors
    /// As [`Assembler::finish`](crate::Assembler::finish).
    pub fn finish(self) -> Result<String, TurnError> {
        self.response().map_err(TurnError::wire)
    }

    /// Whether the stream has said that nothing follows.
    pub(crate) fn is_done(&self) -> bool {
        self.reader.state.end == StreamEnd::Done
    }

    pub(crate) fn response(self) -> WireResult<String> {
        self.reader.finish().map(|(response, _)| response)
    }

    /// Stops listening, and gives a round to [resume](crate::Turn::resume).
    ///
    /// A call that was refused has its fault as its result, and goes back to the model as far as it
    /// was legal. One that was still being written is answered as cut off. Only whole calls run.
    ///
    /// # Errors
    /// An event was refused.
    pub fn stop(self) -> Result<Round, TurnError> {
        self.stop_with(|_| ()).map_err(TurnError::wire)
    }

    /// `inspect` sees the response as far as it came.
    pub(crate) fn stop_with(mut self, inspect: impl FnOnce(Part<'_>)) -> WireResult<Round> {
        self.reader.state.end = StreamEnd::Abandoned;
        let (response, state) = self.reader.finish()?;
        let mut round = self.pipeline.read_with(&response, inspect)?;
        let streamed = state.calls.iter().zip(&self.progress);
        let streamed = streamed.filter(|(call, _)| !call.is_withdrawn);
        let mut unclaimed: Vec<_> =
            streamed.map(|(call, progress)| (call, arguments_of(call), progress)).collect();
        for call in &mut round.calls {
            let is_it = |(streamed, arguments, _): &(&StreamedCall, &str, _)| {
                streamed.name == call.sent.name() && *arguments == call.arguments().trim()
            };
            // Its id may have been replaced, or left out.
            let by_id = unclaimed.iter().position(|it| is_it(it) && Some(&*it.0.id) == call.id());
            match by_id.or_else(|| unclaimed.iter().position(is_it)).map(|it| unclaimed.remove(it))
            {
                Some((streamed, _, progress)) => {
                    finish_abandoned(call, streamed, progress.call.map(|it| &self.calls[it]))
                }
                None => call.sent.fault = call.sent.fault.or(Some(WireFault::Incomplete)),
            }
        }
        if state.has_unnamed_arguments() {
            let empty = round.calls.iter_mut().filter(|call| call.arguments() == "{}");
            empty.for_each(|call| call.sent.fault = Some(WireFault::Incomplete));
        }
        Ok(self.pipeline.with_repairs(round))
    }

    fn report(&mut self, number: usize, events: &mut Vec<Event>) {
        let (streamed, progress) = (&self.reader.state.calls[number], &mut self.progress[number]);
        if streamed.is_foreign || streamed.name.is_empty() {
            return;
        }
        // A name may come in pieces, so one that is not known yet is not refused yet.
        let has_begun = streamed.has_ended || !streamed.arguments.is_blank();
        if progress.name_bytes != streamed.name.len() {
            if !has_begun && self.pipeline.definitions.resolve(&streamed.name).is_none() {
                return;
            }
            let (live, call) = (LiveCall::new(&self.pipeline, &streamed.name), self.calls.len());
            let id = Some(streamed.id.clone()).filter(|id| !id.is_empty());
            events.push(Event::CallStarted { call, id, name: live.name().into() });
            self.calls.push(live);
            *progress = Progress {
                call: Some(call),
                name_bytes: streamed.name.len(),
                ..Progress::default()
            };
        }
        let Some(call) = progress.call else { return };
        let live = &mut self.calls[call];
        let (arguments, ends) = (&streamed.arguments, streamed.has_ended && !progress.has_ended);
        let start_again =
            |live: &mut LiveCall<T>| *live = LiveCall::new(&self.pipeline, &streamed.name);
        match arguments.so_far() {
            Some(text) if text.len() > progress.argument_bytes => {
                if progress.argument_bytes == 0 && progress.has_ended {
                    start_again(live);
                }
                grow(
                    live,
                    call,
                    &text[mem::replace(&mut progress.argument_bytes, text.len())..],
                    events,
                );
            }
            Some("") | None if ends => {
                start_again(live);
                grow(live, call, arguments_of(streamed), events);
                // Some servers give a reason to stop before the arguments have begun.
                if arguments.is_blank() && live.refusal().is_some() {
                    start_again(live);
                }
            }
            _ => {}
        }
        if let Some(error) = live.refusal().filter(|_| has_begun && !progress.is_refused) {
            progress.is_refused = true;
            events.push(Event::CallRefused { call, error: error.clone() });
        }
        progress.has_ended = streamed.has_ended;
        if ends {
            events.push(Event::CallEnded { call });
        }
    }
}

impl<T: Toolset> std::ops::Index<usize> for Watch<T> {
    type Output = LiveCall<T>;

    fn index(&self, call: usize) -> &LiveCall<T> {
        &self.calls[call]
    }
}

fn grow<T: Toolset>(live: &mut LiveCall<T>, call: usize, text: &str, events: &mut Vec<Event>) {
    if live.refusal().is_none() {
        live.push(text);
        events.push(Event::ArgumentsGrew { call });
    }
}

fn arguments_of(call: &StreamedCall) -> &str {
    if call.arguments.is_void() { "{}" } else { call.arguments.settled().trim() }
}

/// Gives a call of an abandoned stream what is known of it.
fn finish_abandoned<T: Toolset>(
    call: &mut RoundCall,
    streamed: &StreamedCall,
    live: Option<&LiveCall<T>>,
) {
    call.substitute = live.map(|live| live.snapshot_json().into());
    match live.and_then(LiveCall::refusal) {
        Some(error) => call.resolve(Err(error.clone().into())),
        // It may only be holding the place of arguments that were still to come.
        None if call.arguments() == "{}"
            && (streamed.may_have_lost_fragments || !streamed.has_ended) =>
        {
            call.sent.fault = Some(WireFault::Incomplete);
        }
        // The only cut is the program's own, and came after the call's end.
        None if streamed.has_ended && !streamed.precedes_stop => {
            call.sent.fault.take_if(|fault| *fault == WireFault::Incomplete);
        }
        None => {}
    }
}
