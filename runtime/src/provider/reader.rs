//! Finds the events in a stream's lines, and gives them to its provider, within the limits. They are
//! server-sent events, or JSON on one line or several.

use super::backlog::Backlog;
use super::format::{MAX_RESPONSE, rejected_response};
use super::template::{Match, Template};
use super::wire::{
    Channel, Nesting, Stream, StreamEnd, StreamState, Target, WireError, WireResult, has_controls,
    line_length, refuse_error, scan,
};
use super::{Provider, api};
use crate::decode::{Envelope, Part};
use crate::json::quote::Escaped;

/// Larger than a response, since an event wraps a few bytes of text in some hundreds.
const MAX_STREAM: usize = 256 << 20;

#[derive(Debug)]
pub(crate) struct StreamReader {
    pub state: StreamState,
    /// The first error, after which a call may lack a fragment.
    stream: WireResult<Box<dyn Stream>>,
    pending: Pending,
    /// The event is named `error`.
    is_error: bool,
    template: Template,
    backlog: Backlog,
    bytes: usize,

    provider: Provider,
    /// An error that holds a call, and stands for the whole response.
    rejection: Option<String>,
}

/// An event whose JSON has not ended.
#[derive(Debug, Default)]
struct Pending {
    lines: String,
    nesting: Nesting,
    /// It is bare JSON, so its lines have no field names.
    is_bare: bool,
}

impl Pending {
    fn unfinished(&self) -> WireError {
        let start = Escaped(&self.lines, 200);
        WireError::cut(format_args!("an event stops early: {start}"))
    }
}

impl StreamReader {
    pub fn new(provider: Provider) -> Self {
        let unsupported = || WireError::malformed(format_args!("{provider} does not stream calls"));
        Self {
            state: StreamState::default(),
            stream: api(provider).stream.map(|new| new()).ok_or_else(unsupported),
            pending: Pending::default(),
            is_error: false,
            template: Template::default(),
            backlog: Backlog::default(),
            bytes: 0,

            provider,
            rejection: None,
        }
    }

    /// Takes one event's JSON, or any number of whole lines.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, text: &str) -> WireResult {
        self.bytes += text.len();
        if says_nothing(text) && self.is_idle() && self.stream.is_ok() && self.bytes <= MAX_STREAM {
            return Ok(());
        }
        self.read(text).map_err(|error| self.spoil(error))
    }

    #[cold]
    fn spoil(&mut self, error: WireError) -> WireError {
        self.stream = Err(error.clone());
        error
    }

    /// Whether the next line starts afresh.
    #[inline]
    fn is_idle(&self) -> bool {
        self.pending.lines.is_empty() && !self.is_error
    }

    fn read(&mut self, mut text: &str) -> WireResult {
        self.stream.as_ref().map_err(WireError::clone)?;
        if self.bytes > MAX_STREAM {
            return Err(WireError::past_limit("the stream", MAX_STREAM >> 20, "MiB"));
        }
        if text.len() + self.pending.lines.len() > MAX_RESPONSE {
            return Err(WireError::past_limit("an event", MAX_RESPONSE >> 20, "MiB"));
        }
        loop {
            let length = self.repeat(text).map_or_else(|| self.first_line(text), Ok)?;
            // The last line break ends a line, and starts no blank one.
            text = match text.as_bytes()[length..] {
                [] | [_] | [b'\r', b'\n'] => return Ok(()),
                [b'\r', b'\n', ..] => &text[length + 2..],
                _ => &text[length + 1..],
            };
        }
    }

    /// Takes the first line of `text` if it fits the template, and gives its length.
    #[inline]
    fn repeat(&mut self, text: &str) -> Option<usize> {
        self.is_idle().then_some(())?;
        let Match { length, fragment, latest, has_changed, target } =
            self.template.matches(text)?;
        let state = &mut self.state;
        latest.inspect(|json| self.backlog.set_latest(json, has_changed));
        match target {
            Target::Arguments { call } => state.change(call).arguments.push_json(fragment),
            Target::Text { place, key, channel } => {
                self.backlog.push_text(place, key, fragment);
                match channel {
                    Channel::Text => state.text.push_json(fragment),
                    Channel::Thinking => state.thinking.push_json(fragment),
                }
            }
        }
        Some(length)
    }

    /// Reads the first line of `text` in full, and gives its length.
    #[inline(never)]
    fn first_line(&mut self, text: &str) -> WireResult<usize> {
        let line = &text[..line_length(text)];
        match line.strip_prefix("data: ") {
            // Nearly all lines that come here are such.
            Some(data) if data.starts_with('{') && data.ends_with('}') && self.is_idle() => {
                self.start(line, data, false)?
            }
            _ if self.is_idle() && says_nothing(line) => {}
            _ => self.line(line)?,
        }
        Ok(line.len())
    }

    fn line(&mut self, whole: &str) -> WireResult {
        let line = whole.trim_start_matches('\u{feff}').trim_ascii();
        let is_pending = !self.pending.lines.is_empty();
        if self.pending.is_bare {
            return self.hold(line, true);
        }
        self.is_error &= !line.is_empty();
        match field(line) {
            None if line == "[DONE]" => self.state.end = StreamEnd::Done,
            None if ["data", "event", "id", "retry"].contains(&line) => {}
            None if is_pending => return Err(self.pending.unfinished()),
            None if !line.is_empty() => self.start(whole, line, true)?,
            None | Some(("data", "")) => {}
            Some(("data", data)) if is_pending => self.hold(data, false)?,
            Some(("data", data)) if self.is_error => {
                self.is_error = false;
                let error = WireError::provider(data);
                self.fail(scan(data).map_err(|_| error.clone())?.root(), error)?;
            }
            Some(("data", "[DONE]")) => self.state.end = StreamEnd::Done,
            Some(("data", data)) => self.start(whole, data, false)?,
            Some(("error", error)) => return Err(WireError::provider(error)),
            Some(("event", name)) => self.is_error = name == "error",
            // A comment, or a field that means nothing here.
            Some(_) => {}
        }
        Ok(())
    }

    /// Takes the `data` in `line` that starts an event, and is most often all of it.
    fn start(&mut self, line: &str, data: &str, is_bare: bool) -> WireResult {
        let known = self.stream.as_ref().map_or("", |stream| stream.known_member());
        let mut envelope = Envelope::new(data);
        match envelope.scan_past(known) {
            Ok(()) => self.event(&envelope, Some(line)),
            Err(_) => self.hold(data, is_bare),
        }
    }

    /// Adds a line of an event whose JSON has not ended.
    fn hold(&mut self, data: &str, is_bare: bool) -> WireResult {
        self.pending.is_bare = is_bare;
        let Pending { lines, nesting, .. } = &mut self.pending;
        lines.extend([data, "\n"]);
        if nesting.is_closed(lines) || nesting.is_in_string() || !lines.starts_with('{') {
            let joined = std::mem::take(&mut self.pending).lines;
            self.event(&scan(joined.trim_ascii_end())?, None)?;
        }
        Ok(())
    }

    /// `line` is the one line that the event is on.
    fn event(&mut self, envelope: &Envelope<'_>, line: Option<&str>) -> WireResult {
        let event = envelope.root();
        if event.is_array() {
            // Google's servers may put their error in an array.
            event.items().try_for_each(refuse_error)?;
        }
        if let Err(error) = refuse_error(event) {
            return self.fail(event, error);
        }
        let stream = self.stream.as_mut().map_err(|error| error.clone())?;
        self.backlog.flush(&mut **stream);
        match (&stream.push(event, &mut self.state), line) {
            (Ok(Some(repeat)), Some(line)) => self.template.remember(line, repeat),
            (Ok(None), Some(line)) => {
                let field = &line[..event.json().as_ptr().addr() - line.as_ptr().addr()];
                self.template.expect(field, &**stream);
            }
            (Ok(_), None) => self.template.forget(),
            (Err(error), _) => return Err(error.clone()),
        }
        WireError::check(envelope)
    }

    /// Fails with `error`, unless its `event` holds a call that the model can try again.
    #[cold]
    fn fail(&mut self, event: Part<'_>, error: WireError) -> WireResult {
        rejected_response(api(self.provider), event).ok_or(error)?;
        self.rejection = Some(event.json().into());
        Ok(())
    }

    /// The whole response, and what it was made of.
    #[inline]
    pub fn finish(self) -> WireResult<(String, StreamState)> {
        let Self { state, stream, pending, mut backlog, rejection, .. } = self;
        let mut stream = stream?;
        if let Some(rejection) = rejection {
            return Ok((rejection, state));
        }
        let is_abandoned = state.end == StreamEnd::Abandoned;
        if !pending.lines.is_empty() && !is_abandoned {
            return Err(pending.unfinished());
        }
        backlog.flush(&mut *stream);
        match stream.finish(&state) {
            None => Err(WireError::cut("the stream broke off before its last event")),
            Some(response) if is_abandoned => Ok((response, state)),
            Some(response) => state.check().map(|()| (response, state)),
        }
    }
}

/// Whether `text` is surely one line, which is blank or names an event as something other than an error.
#[cfg_attr(not(debug_assertions), inline(always))]
fn says_nothing(text: &str) -> bool {
    match text.as_bytes().strip_prefix(b"event: ") {
        Some(name @ [b'a'..=b'z', ..]) => !name.starts_with(b"error") && !has_controls(text),
        _ => text.is_empty(),
    }
}

/// The name and the value of a field of a server-sent event.
fn field(line: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
    };
    let data = line.strip_prefix("data:").map(|data| ("data", data));
    let split = || line.split_once(':').filter(|(name, _)| is_name(name));
    let (name, value) = data.or_else(|| (!line.starts_with('{')).then(split)?)?;
    Some((name, value.trim_ascii_start()))
}
