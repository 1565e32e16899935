//! Tells whether growing text has closed its brackets, and reads each byte once to do so.

#[derive(Debug, Default)]
pub(crate) struct Nesting {
    read: usize,
    depth: usize,
    has_opened: bool,
    in_string: bool,
    after_backslash: bool,
}

impl Nesting {
    /// `text` starts with the text that was last given.
    pub fn is_closed(&mut self, text: &str) -> bool {
        for &byte in &text.as_bytes()[self.read..] {
            match byte {
                _ if self.after_backslash => self.after_backslash = false,
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.after_backslash = self.in_string,
                _ if self.in_string => {}
                b'{' | b'[' => (self.depth, self.has_opened) = (self.depth + 1, true),
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
        self.read = text.len();
        self.has_opened && self.depth == 0 && !self.in_string
    }

    /// Whether the text that was last given ends inside a string.
    pub fn is_in_string(&self) -> bool {
        self.in_string
    }
}
