//! What a formatted text stands for, whichever way it is spelt.

use std::net::IpAddr;

use super::{Format, time};

/// Equal for two spellings of one value. The order counts only where [`Format::has_order`].
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Meaning<'t> {
    Moment(time::Moment<'t>),
    /// Months, days and seconds, which do not convert into each other.
    Duration([u128; 3]),
    Address(IpAddr),
    /// The part in which case counts, and the rest in lower case.
    Text(&'t str, String),
}

impl Format {
    /// Whether its values have a natural order.
    pub const fn has_order(self) -> bool {
        matches!(self, Self::Date | Self::DateTime | Self::Ipv4 | Self::Ipv6 | Self::Uuid)
    }

    /// Whether two texts spell one value.
    pub fn is_same(self, one: &str, other: &str) -> bool {
        one == other || self.meaning(one) == self.meaning(other)
    }

    /// A text that lacks the format stands only for itself.
    pub fn meaning(self, text: &str) -> Meaning<'_> {
        let caseless_from = |at: usize| Meaning::Text(&text[..at], text[at..].to_ascii_lowercase());
        let meaning = match self {
            _ if !self.matches(text) => None,
            Self::DateTime => time::date_time(text.as_bytes()).map(Meaning::Moment),
            Self::Time => time::time_of_day(text.as_bytes()).map(Meaning::Moment),
            Self::Duration => time::duration(text).map(Meaning::Duration),
            Self::Ipv4 | Self::Ipv6 => text.parse().ok().map(Meaning::Address),
            Self::Uuid | Self::Hostname => Some(caseless_from(0)),
            Self::Email => text.rfind('@').map(caseless_from),
            Self::Date | Self::Uri | Self::UriReference => None,
        };
        meaning.unwrap_or_else(|| caseless_from(text.len()))
    }
}
