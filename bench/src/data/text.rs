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

    /// Half of the calls have spaces after `:` and `,`, and one in five has its keys out of order.
    pub fn write(self, random: &mut Rng) -> String {
        let space = if random.bool() { " " } else { "" };
        let shuffled = random.u8(..5) == 0;
        self.text(space, shuffled, random)
    }

    fn text(self, space: &str, shuffled: bool, random: &mut Rng) -> String {
        let comma = format!(",{space}");
        match self {
            Self::Scalar(scalar) => scalar.to_string(),
            Self::Array(items) => {
                let items = items.into_iter().map(|item| item.text(space, shuffled, random));
                format!("[{}]", items.collect::<Vec<_>>().join(&comma))
            }
            Self::Object(mut members) => {
                if shuffled {
                    random.shuffle(&mut members);
                }
                let members = members.into_iter().map(|(key, value)| {
                    format!("{}:{space}{}", Value::from(key), value.text(space, shuffled, random))
                });
                format!("{{{}}}", members.collect::<Vec<_>>().join(&comma))
            }
        }
    }
}
