//! JSON that keeps its members in order, and the ways in which models write it.

use fastrand::Rng;
use serde_json::Value;

pub enum Json {
    Scalar(Value),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl<T: Into<Value>> From<T> for Json {
    fn from(value: T) -> Self {
        Self::Scalar(value.into())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    spaced: bool,
    indented: bool,
    shuffled: bool,
    ascii: bool,
}

impl Style {
    /// Half of the calls have spaces after `:` and `,`, and one in five has its keys out of order.
    pub fn usual(random: &mut Rng) -> Self {
        Self { spaced: random.bool(), shuffled: random.u8(..5) == 0, ..Self::default() }
    }

    pub fn pretty(random: &mut Rng) -> Self {
        Self { spaced: true, indented: true, ..Self::usual(random) }
    }

    pub fn shuffled(random: &mut Rng) -> Self {
        Self { shuffled: true, ..Self::usual(random) }
    }

    /// Everything outside ASCII is a `\u` escape.
    pub fn ascii(random: &mut Rng) -> Self {
        Self { ascii: true, ..Self::usual(random) }
    }
}

impl Json {
    /// Adds a member to an object, or replaces it in place.
    pub fn with(mut self, key: &str, value: impl Into<Json>) -> Self {
        if let Self::Object(members) = &mut self {
            match members.iter_mut().find(|(name, _)| name == key) {
                Some((_, old)) => *old = value.into(),
                None => members.push((key.to_owned(), value.into())),
            }
        }
        self
    }

    pub fn write(self, style: Style, random: &mut Rng) -> String {
        let mut writer = Writer { text: String::new(), style, random };
        writer.value(self, 0);
        writer.text
    }
}

struct Writer<'a> {
    text: String,
    style: Style,
    random: &'a mut Rng,
}

impl Writer<'_> {
    fn value(&mut self, value: Json, depth: usize) {
        match value {
            Json::Scalar(scalar) => self.scalar(&scalar),
            Json::Array(items) => {
                self.list(['[', ']'], items.into_iter().map(|it| (None, it)), depth)
            }
            Json::Object(mut members) => {
                if self.style.shuffled {
                    self.random.shuffle(&mut members);
                }
                self.list(['{', '}'], members.into_iter().map(|(key, it)| (Some(key), it)), depth);
            }
        }
    }

    fn scalar(&mut self, scalar: &Value) {
        for character in scalar.to_string().chars() {
            if character.is_ascii() || !self.style.ascii {
                self.text.push(character);
            } else {
                let mut units = [0; 2];
                let units = character.encode_utf16(&mut units).iter();
                self.text.extend(units.map(|unit| format!("\\u{unit:04x}")));
            }
        }
    }

    fn list(
        &mut self,
        [open, close]: [char; 2],
        entries: impl Iterator<Item = (Option<String>, Json)>,
        depth: usize,
    ) {
        self.text.push(open);
        for (index, (key, value)) in entries.enumerate() {
            if index > 0 {
                self.text += if self.style.spaced && !self.style.indented { ", " } else { "," };
            }
            self.new_line(depth + 1);
            if let Some(key) = key {
                self.scalar(&key.into());
                self.text += if self.style.spaced { ": " } else { ":" };
            }
            self.value(value, depth + 1);
        }
        self.new_line(depth);
        self.text.push(close);
    }

    fn new_line(&mut self, depth: usize) {
        if self.style.indented {
            self.text.push('\n');
            self.text += &"  ".repeat(depth);
        }
    }
}
