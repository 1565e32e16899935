//! One call's text so far, with the cursor, the validator and the snapshot kept in step.

use std::sync::{Mutex, PoisonError};

use super::added::{Added, Fragment};
use super::buffer::append;
use super::context::Context;
use super::finished::Ends;
use super::prefix::PrefixValidator;
use super::refusal::refusal;
use super::repairable;
use super::snapshot::Snapshot;
use crate::check::{CallError, Options, Schema};
use crate::json::cursor::{Cursor, CursorError, Event, position};
use crate::json::{is_special, pointer_steps};
use crate::schema::Graph;

/// Most calls fit in this many bytes.
const FIRST_CAPACITY: usize = 256;

/// Is told when a string or container begins, a string grows or a value ends, unless that is refused.
pub trait Watcher {
    fn see(&mut self, text: &str, cursor: &Cursor, event: Event);
}

impl Watcher for () {
    fn see(&mut self, _: &str, _: &Cursor, _: Event) {}
}

#[derive(Debug)]
enum Status {
    Checking,
    /// The text is not JSON, but a repair might fix it.
    Waiting,
    Refused(CallError),
}

/// Every method must be given the same schema.
#[derive(Debug)]
pub struct IncrementalChecker {
    options: Options,
    text: String,
    /// A fragment was dropped, since the text would have passed its limit.
    is_too_long: bool,
    status: Status,
    cursor: Cursor,
    validator: PrefixValidator,
    snapshot: Snapshot,
    fragment: Fragment,
    /// Made when a value in a closed container is first asked about.
    ends: Mutex<Option<Box<Ends>>>,
}

impl IncrementalChecker {
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            text: String::with_capacity(FIRST_CAPACITY),
            is_too_long: false,
            status: Status::Checking,
            cursor: Cursor::new(options.limits.values),
            validator: PrefixValidator::default(),
            snapshot: Snapshot::default(),
            fragment: Fragment::default(),
            ends: Mutex::new(None),
        }
    }

    #[inline]
    pub fn push(
        &mut self,
        fragment: &str,
        schema: Schema<'_>,
        watcher: &mut impl Watcher,
    ) -> Result<(), CallError> {
        self.fragment.reset(self.snapshot.end);
        let (from, end) = (self.text.len(), self.text.len() + fragment.len());
        // Most fragments are plain text in the middle of a string or a key.
        let is_in_text = self.snapshot.is_in_string && self.validator.length.surely_fits(end);
        let is_plain = (is_in_text || self.cursor.is_in_key())
            && self.cursor.at == from
            && matches!(self.status, Status::Checking)
            && end <= self.options.limits.bytes
            && !fragment.bytes().any(is_special);
        if !is_plain {
            return self.read(fragment, schema, watcher);
        }
        append(&mut self.text, fragment);
        (self.cursor.piece, self.cursor.at) = (from, end);
        if is_in_text {
            self.snapshot.end = end;
            watcher.see(&self.text, &self.cursor, Event::Text { is_plain });
        }
        Ok(())
    }

    fn read(
        &mut self,
        fragment: &str,
        schema: Schema<'_>,
        watcher: &mut dyn Watcher,
    ) -> Result<(), CallError> {
        self.is_too_long |= self.text.len() + fragment.len() > self.options.limits.bytes;
        // The text is kept even after a refusal, since the decoder is given all of it.
        if !self.is_too_long {
            append(&mut self.text, fragment);
        }
        match self.status {
            Status::Refused(_) => {}
            _ if self.is_too_long => {
                self.status =
                    Status::Refused(CallError::too_long(schema.tool, self.options.limits));
            }
            Status::Waiting => {}
            Status::Checking => self.advance(schema, watcher),
        }
        self.refusal().map_or(Ok(()), |error| Err(error.clone()))
    }

    fn advance(&mut self, schema: Schema<'_>, watcher: &mut dyn Watcher) {
        let (text, options) = (self.text.as_str(), &self.options);
        self.status = loop {
            let event = match self.cursor.next(text) {
                Ok(Some(event)) => event,
                Ok(None) => return,
                Err(CursorError::Syntax) if repairable::repairs_syntax(options) => {
                    break Status::Waiting;
                }
                Err(_) => break Status::Refused(schema.explain(text, options.limits, None)),
            };
            if event == Event::End {
                self.fragment.note_end(&self.cursor);
            }
            let context = Context { schema, options, text, cursor: &self.cursor };
            if let Some(cause) = self.validator.check(&context, event) {
                match refusal(&context, cause) {
                    Some(error) => break Status::Refused(error),
                    // Explaining reads the whole text, so it is not tried a second time.
                    None => self.validator.give_up(),
                }
            }
            self.snapshot.extend(&self.cursor, event, self.validator.is_misplaced);
            if matches!(event, Event::Begin(b'"' | b'[' | b'{') | Event::Text { .. } | Event::End) {
                watcher.see(text, &self.cursor, event);
            }
        };
    }

    pub fn refusal(&self) -> Option<&CallError> {
        if let Status::Refused(error) = &self.status { Some(error) } else { None }
    }

    pub fn snapshot_json(&self) -> String {
        self.snapshot.json(&self.text)
    }

    pub fn added(&self) -> impl Iterator<Item = Added<'_>> {
        self.fragment.added(&self.cursor, &self.text[..self.snapshot.end])
    }

    /// Whether the value at `pointer` has ended, and was not refused.
    pub fn is_finished(&self, graph: &Graph, pointer: &str) -> bool {
        let steps = if pointer.is_empty() { Some(Vec::new()) } else { pointer_steps(pointer) };
        steps.is_some_and(|steps| self.known(graph, &steps).unwrap_or_else(|| self.search(&steps)))
    }

    /// Whether the value at `steps` has ended, if the containers that are open can tell.
    fn known(&self, graph: &Graph, steps: &[String]) -> Option<bool> {
        let path = matches!(self.status, Status::Checking).then(|| self.cursor.path())?;
        let open = path.len().saturating_sub(usize::from(self.cursor.is_between_values()));
        let on_path = path[..open].iter().zip(steps);
        let shared = on_path.take_while(|(level, step)| level.is_at(&self.text, step)).count();
        let Some(container) = self.validator.containers.get(shared) else {
            // Either the pointer is of the open scalar or leads into it, or the root has ended.
            return (!self.cursor.is_between_values()).then_some(false);
        };
        let has_come = steps.get(shared).is_some_and(|step| match container.is_object {
            true => container.has(graph, step),
            false => position(step).is_some_and(|position| position < path[shared].count),
        });
        (!has_come || steps.len() == shared + 1).then_some(has_come)
    }

    /// Whether the value at `steps` has ended, wherever it is.
    fn search(&self, steps: &[String]) -> bool {
        let mut ends = self.ends.lock().unwrap_or_else(PoisonError::into_inner);
        ends.get_or_insert_default().has_ended(&self.text, self.snapshot.end, steps)
    }

    /// Gives `decode` the whole text. `tool` is the name in messages.
    #[inline]
    pub fn finish<T>(
        self,
        tool: Option<&str>,
        decode: impl FnOnce(&str, &Options) -> Result<T, CallError>,
    ) -> Result<T, CallError> {
        if self.is_too_long {
            return Err(CallError::too_long(tool, self.options.limits));
        }
        decode(&self.text, &self.options)
    }
}
