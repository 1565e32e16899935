//! Gives a stream's events to its provider, within the limits.

use super::Provider;
use super::events::{Framed, Framing};
use super::exchange::{MAX_RESPONSE, rejected_response};
use super::template::Template;
use super::wire::{Audience, Close, Route, Stream, Transcript, WireError, refuse_error, scan};
use crate::decode::{Envelope, Part};
use crate::json::write::has_controls;
use crate::provider::api;

/// An event of a few bytes of text comes with some hundreds of its own.
const MAX_STREAM: usize = 256 << 20;

#[derive(Debug)]
pub(crate) struct Assembly {
    pub transcript: Transcript,
    /// The first error, after which a call may have a hole in it.
    stream: Result<Box<dyn Stream>, WireError>,
    framing: Framing,
    template: Template,
    bytes: usize,
    close: Close,
    provider: Provider,
    /// An error that holds a call, and stands for the whole response.
    rejection: Option<String>,
}

impl Assembly {
    pub fn new(provider: Provider) -> Self {
        let lacking = || WireError::malformed(format_args!("{provider} does not stream calls"));
        Self {
            transcript: Transcript::default(),
            stream: api(provider).stream().ok_or_else(lacking),
            framing: Framing::default(),
            template: Template::default(),
            bytes: 0,
            close: Close::Silence,
            provider,
            rejection: None,
        }
    }

    /// Takes one event's JSON, or any number of whole lines.
    #[inline]
    pub fn push(&mut self, text: &str) -> Result<(), WireError> {
        self.bytes += text.len();
        if let (Ok(stream), true) =
            (&mut self.stream, self.framing.is_idle() && self.bytes <= MAX_STREAM)
        {
            if text.is_empty() {
                return Ok(());
            }
            if let Some((fragment, route)) = self.template.fit(text) {
                append(&mut **stream, &mut self.transcript, fragment, route);
                return Ok(());
            }
        }
        self.read(text).inspect_err(|error| self.stream = Err(error.clone()))
    }

    fn read(&mut self, text: &str) -> Result<(), WireError> {
        self.stream.as_ref().map_err(WireError::clone)?;
        if self.bytes > MAX_STREAM {
            return Err(WireError::malformed(format_args!(
                "the stream is past the limit of {} MiB",
                MAX_STREAM >> 20
            )));
        }
        if text.len() + self.framing.held() > MAX_RESPONSE {
            return Err(WireError::malformed(format_args!(
                "an event is past the limit of {} MiB",
                MAX_RESPONSE >> 20
            )));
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

    fn line(&mut self, line: &str) -> Result<(), WireError> {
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
            Framed::Done => self.close = Close::Done,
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
    fn event(
        &mut self,
        envelope: &Envelope<'_>,
        origin: Option<(&str, usize)>,
    ) -> Result<(), WireError> {
        let event = envelope.root();
        if event.is_array() {
            // Google's servers may put their error in an array.
            event.items().try_for_each(refuse_error)?;
        }
        if let Err(error) = refuse_error(event) {
            return self.fail(event, error);
        }
        let stream = self.stream.as_mut().map_err(|error| error.clone())?;
        let repeat = stream.push(event, &mut self.transcript)?;
        WireError::check(envelope)?;
        match origin {
            Some((line, offset)) => self.template.learn(line, offset, repeat),
            None => self.template.forget(),
        }
        Ok(())
    }

    /// Fails with `error`, unless its `event` holds a call that the model can try again.
    #[cold]
    fn fail(&mut self, event: Part<'_>, error: WireError) -> Result<(), WireError> {
        rejected_response(api(self.provider), event).ok_or(error)?;
        self.rejection = Some(event.json().into());
        Ok(())
    }

    /// The whole response. `abandons` is whether the program has stopped listening.
    pub fn finish(&mut self, abandons: bool) -> Result<String, WireError> {
        let finished = Err(WireError::malformed("the stream has ended"));
        let stream = std::mem::replace(&mut self.stream, finished)?;
        if let Some(rejection) = self.rejection.take() {
            return Ok(rejection);
        }
        if self.framing.is_holding() && !abandons {
            return Err(self.framing.broken_off());
        }
        let response =
            stream.finish(&self.transcript, if abandons { Close::Abandoned } else { self.close });
        let response = response
            .ok_or_else(|| WireError::malformed("the stream broke off before its last event"))?;
        if !abandons {
            self.transcript.check()?;
        }
        Ok(response)
    }
}

#[inline]
fn append(stream: &mut dyn Stream, transcript: &mut Transcript, fragment: &str, route: Route) {
    match route {
        Route::Arguments { call } => transcript.change(call).arguments.push_json(fragment),
        Route::Text { block, key, audience } => {
            if let Some(draft) = stream.draft(block) {
                draft.append(key, fragment);
            }
            match audience {
                Audience::Said => transcript.said.push_json(fragment),
                Audience::Thought => transcript.thought.push_json(fragment),
            }
        }
    }
}
