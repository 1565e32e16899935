//! Gives a stream's events to its provider, within the limits.

use super::events::{Framed, Framing};
use super::format::{MAX_RESPONSE, rejected_response};
use super::template::Template;
use super::wire::{
    Channel, Stream, StreamEnd, StreamState, Target, WireError, WireResult, refuse_error, scan,
};
use super::{Provider, api};
use crate::decode::{Envelope, Part};
use crate::json::write::has_controls;

/// Larger than a response, since an event wraps a few bytes of text in some hundreds.
const MAX_STREAM: usize = 256 << 20;

#[derive(Debug)]
pub(crate) struct StreamReader {
    pub state: StreamState,
    /// The first error, after which a call may lack a fragment.
    stream: WireResult<Box<dyn Stream>>,
    framing: Framing,
    template: Template,
    bytes: usize,

    provider: Provider,
    /// An error that holds a call, and stands for the whole response.
    rejection: Option<String>,
}

impl StreamReader {
    pub fn new(provider: Provider) -> Self {
        let unsupported = || WireError::malformed(format_args!("{provider} does not stream calls"));
        Self {
            state: StreamState::default(),
            stream: api(provider).stream.map(|new| new()).ok_or_else(unsupported),
            framing: Framing::default(),
            template: Template::default(),
            bytes: 0,

            provider,
            rejection: None,
        }
    }

    /// Takes one event's JSON, or any number of whole lines.
    #[inline]
    pub fn push(&mut self, text: &str) -> WireResult {
        self.bytes += text.len();
        if let (Ok(stream), true) =
            (&mut self.stream, self.framing.is_idle() && self.bytes <= MAX_STREAM)
        {
            if text.is_empty() {
                return Ok(());
            }
            if let Some((fragment, target)) = self.template.matches(text) {
                append(&mut **stream, &mut self.state, fragment, target);
                return Ok(());
            }
        }
        self.read(text).inspect_err(|error| self.stream = Err(error.clone()))
    }

    fn read(&mut self, text: &str) -> WireResult {
        self.stream.as_ref().map_err(WireError::clone)?;
        if self.bytes > MAX_STREAM {
            return Err(WireError::past_limit("the stream", MAX_STREAM >> 20, "MiB"));
        }
        if text.len() + self.framing.pending.len() > MAX_RESPONSE {
            return Err(WireError::past_limit("an event", MAX_RESPONSE >> 20, "MiB"));
        }
        if !has_controls(text) {
            return self.line(text);
        }
        // The last line break ends a line, and is no blank one.
        let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
        lines
            .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
            .try_for_each(|line| self.line(line))
    }

    fn line(&mut self, line: &str) -> WireResult {
        let framed = match self.framing.line(line)? {
            Framed::Start { data, is_bare } => match scan(data) {
                Ok(envelope) => {
                    let offset = data.as_ptr().addr() - line.as_ptr().addr();
                    return self.event(&envelope, Some((line, offset)));
                }
                Err(_) => self.framing.hold(data, is_bare)?,
            },
            framed => framed,
        };
        match framed {
            Framed::Done => self.state.end = StreamEnd::Done,
            Framed::Joined(data) => self.event(&scan(data.trim_ascii_end())?, None)?,
            Framed::Error(data) => {
                let error = WireError::provider(data);
                self.fail(scan(data).map_err(|_| error.clone())?.root(), error)?;
            }
            Framed::Nothing | Framed::Start { .. } => {}
        }
        Ok(())
    }

    /// `origin` is the one line that the event is on, and its offset there.
    fn event(&mut self, envelope: &Envelope<'_>, origin: Option<(&str, usize)>) -> WireResult {
        let event = envelope.root();
        if event.is_array() {
            // Google's servers may put their error in an array.
            event.items().try_for_each(refuse_error)?;
        }
        if let Err(error) = refuse_error(event) {
            return self.fail(event, error);
        }
        let stream = self.stream.as_mut().map_err(|error| error.clone())?;
        let repeat = stream.push(event, &mut self.state)?;
        WireError::check(envelope)?;
        let (line, offset) = origin.unwrap_or_default();
        self.template.remember(line, offset, origin.and(repeat));
        Ok(())
    }

    /// Fails with `error`, unless its `event` holds a call that the model can try again.
    #[cold]
    fn fail(&mut self, event: Part<'_>, error: WireError) -> WireResult {
        rejected_response(api(self.provider), event).ok_or(error)?;
        self.rejection = Some(event.json().into());
        Ok(())
    }

    /// The whole response.
    pub fn finish(&mut self) -> WireResult<String> {
        let finished = Err(WireError::malformed("the stream has ended"));
        let stream = std::mem::replace(&mut self.stream, finished)?;
        if let Some(rejection) = self.rejection.take() {
            return Ok(rejection);
        }
        let is_abandoned = self.state.end == StreamEnd::Abandoned;
        if !self.framing.pending.is_empty() && !is_abandoned {
            return Err(self.framing.unfinished());
        }
        match stream.finish(&self.state) {
            None => Err(WireError::malformed("the stream broke off before its last event")),
            Some(response) if is_abandoned => Ok(response),
            Some(response) => self.state.check().map(|()| response),
        }
    }
}

#[inline]
fn append(stream: &mut dyn Stream, state: &mut StreamState, fragment: &str, target: Target) {
    match target {
        Target::Arguments { call } => state.change(call).arguments.push_json(fragment),
        Target::Text { place, key, channel } => {
            if let Some(block) = stream.block(place) {
                block.append(key, fragment);
            }
            match channel {
                Channel::Text => state.text.push_json(fragment),
                Channel::Thinking => state.thinking.push_json(fragment),
            }
        }
    }
}
