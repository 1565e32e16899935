//! Where each value of a call has ended. It is built on demand, and reads no byte twice.

use std::collections::HashMap;

use crate::json::cursor::{Cursor, Event};

#[derive(Debug)]
pub(super) struct Ends {
    /// `None` once the text is no longer JSON.
    cursor: Option<Cursor>,
    /// The number of each value, by that of its container and its step in a pointer. The root is 0.
    numbers: HashMap<(usize, String), usize>,
    /// The offset after each value that has ended.
    offsets: Vec<Option<usize>>,
    /// The values that the cursor is in.
    open: Vec<usize>,
}

impl Default for Ends {
    fn default() -> Self {
        let cursor = Some(Cursor::new(usize::MAX));
        Self { cursor, numbers: HashMap::new(), offsets: vec![None], open: Vec::new() }
    }
}

impl Ends {
    /// Whether the value at `steps` ends within the first `shown` bytes of `text`, which only grows.
    pub fn has_ended(&mut self, text: &str, shown: usize, steps: &[String]) -> bool {
        self.read(text, shown);
        let child = |outer, step: &String| self.numbers.get(&(outer, step.clone())).copied();
        let end = steps.iter().try_fold(0, child).and_then(|number| self.offsets[number]);
        end.is_some_and(|end| end <= shown)
    }

    fn read(&mut self, text: &str, shown: usize) {
        while let Some(cursor) = self.cursor.as_mut().filter(|cursor| cursor.at <= shown) {
            match cursor.next(text) {
                Ok(Some(Event::Begin(_))) => {
                    let place = self.open.last().zip(cursor.path().last());
                    let number = place.map_or(0, |(&outer, level)| {
                        let step = match level.is_object {
                            true => level.key(text).to_owned(),
                            false => (level.count - 1).to_string(),
                        };
                        *self.numbers.entry((outer, step)).or_insert(self.offsets.len())
                    });
                    self.offsets.resize(self.numbers.len() + 1, None);
                    self.open.push(number);
                }
                Ok(Some(Event::End)) => {
                    let Some(number) = self.open.pop() else { return };
                    self.offsets[number].get_or_insert(cursor.at);
                }
                Ok(Some(Event::Key | Event::Text { .. })) => {}
                Ok(None) => return,
                Err(_) => self.cursor = None,
            }
        }
    }
}
