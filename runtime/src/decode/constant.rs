//! Comparing the next value with the constants of an `enum` or a `const`.

use super::{Decoded, Kind, Reader, Stop, require};
use crate::json::{Json, Limit, Limits, Numeral};

impl Reader<'_> {
    /// Consumes the next value if it equals one of `constants`, which are JSON texts without white
    /// space around them, and gives its index. `1.0` equals `1`, and members have no order.
    pub fn constant(&mut self, constants: &[&str]) -> Decoded<Option<usize>> {
        let before = (self.at, self.depth);
        let found = match self.kind()? {
            Kind::Null => self.read().map(|()| position(constants, |text| text == "null"))?,
            Kind::Boolean => {
                let literal = if self.boolean()? { "true" } else { "false" };
                position(constants, |text| text == literal)
            }
            Kind::Number => self.number_among(constants)?,
            Kind::String => {
                self.with_str(|value| position(constants, |text| spells(text, &value)))?
            }
            Kind::Array | Kind::Object => self.container_among(constants)?,
        };
        if found.is_none() {
            (self.at, self.depth) = before;
        }
        Ok(found)
    }

    fn number_among(&mut self, constants: &[&str]) -> Decoded<Option<usize>> {
        let value = self.numeral()?;
        let equals = |text: &str| {
            text.starts_with(|first: char| first == '-' || first.is_ascii_digit())
                && Numeral(text).compare(value).is_eq()
        };
        let found =
            position(constants, |text| text == value.0).or_else(|| position(constants, equals));
        // Long numbers are equal if their floats are, and the constant is what would go back.
        if found.is_some() && value.held_as_value() == Err(Limit::Digits) {
            return Err(self.hit(Limit::Digits, self.at));
        }
        self.at += value.0.len();
        Ok(found)
    }

    fn container_among(&mut self, constants: &[&str]) -> Decoded<Option<usize>> {
        let (before, bracket) = ((self.at, self.depth), char::from(self.peek()));
        for (index, text) in constants.iter().enumerate() {
            if text.starts_with(bracket)
                && Json::parse(text).is_ok_and(|json| self.expect(&json).is_ok())
            {
                return Ok(Some(index));
            }
            require(self.limit.is_none())?;
            (self.at, self.depth) = before;
        }
        Ok(None)
    }

    /// Consumes a value equal to `expected`. It stops at the first difference, so the work is
    /// bounded by the constant and not by the input.
    fn expect(&mut self, expected: &Json) -> Decoded<()> {
        match expected {
            Json::Null => self.read(),
            Json::Bool(expected) => require(self.boolean()? == *expected),
            Json::Number(expected) => require(self.number_among(&[expected.as_str()])?.is_some()),
            Json::String(expected) => require(self.with_str(|text| *expected == text)?),
            Json::Array(items) => {
                self.open(b'[')?;
                let mut has_more = !self.close(b']');
                for item in items {
                    require(has_more)?;
                    self.expect(item)?;
                    has_more = self.more(b']')?;
                }
                require(!has_more)
            }
            Json::Object(expected) => {
                let mut unseen: Vec<_> = expected.iter().collect();
                let mut members = self.object()?;
                while members.advance(self)? {
                    let index =
                        self.with_str(|key| unseen.iter().position(|(name, _)| *name == key))?;
                    self.colon()?;
                    self.expect(&unseen.swap_remove(index.ok_or(Stop)?).1)?;
                }
                require(unseen.is_empty())
            }
        }
    }
}

fn position(constants: &[&str], equals: impl Fn(&str) -> bool) -> Option<usize> {
    constants.iter().position(|text| equals(text))
}

/// Whether the JSON text `constant` is the string `value`.
fn spells(constant: &str, value: &str) -> bool {
    Reader::new(constant, Limits::DEFAULT).with_str(|text| text == value).unwrap_or(false)
}
