//! The formats that the strict reading asserts. Each check is linear in the text, and allocates
//! only to decode an `xn--` label.

mod bytes;
mod email;
mod hostname;
mod machine;
mod meaning;
#[cfg(test)]
mod tests;
mod time;
mod uri;

use std::net::{Ipv4Addr, Ipv6Addr};

use bytes::ByteSet;

/// A value of the `format` keyword that is checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    /// RFC 3339 `date-time`.
    DateTime,
    /// RFC 3339 `full-date`.
    Date,
    /// RFC 3339 `full-time`, which has an offset.
    Time,
    /// RFC 3339 `duration`, from its appendix A.
    Duration,
    /// RFC 5321 `Mailbox`.
    Email,
    /// An RFC 1123 host name, whose `xn--` labels follow RFC 5891.
    Hostname,
    /// Four decimal bytes, without leading zeros.
    Ipv4,
    /// An RFC 4291 address, without a zone.
    Ipv6,
    /// RFC 3986 `URI`, which has a scheme.
    Uri,
    /// RFC 3986 `URI-reference`.
    UriReference,
    /// The hyphenated form of RFC 4122, of any version.
    Uuid,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 11] = [
        Self::DateTime,
        Self::Date,
        Self::Time,
        Self::Duration,
        Self::Email,
        Self::Hostname,
        Self::Ipv4,
        Self::Ipv6,
        Self::Uri,
        Self::UriReference,
        Self::Uuid,
    ];

    /// `None` for a format that is only an annotation.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    /// The name that a schema uses.
    pub const fn name(self) -> &'static str {
        self.name_and_example().0
    }

    /// A valid value, to show in messages.
    pub const fn example(self) -> &'static str {
        self.name_and_example().1
    }

    const fn name_and_example(self) -> (&'static str, &'static str) {
        match self {
            Self::DateTime => ("date-time", "2025-01-31T09:30:00Z"),
            Self::Date => ("date", "2025-01-31"),
            Self::Time => ("time", "09:30:00Z"),
            Self::Duration => ("duration", "P1DT2H30M"),
            Self::Email => ("email", "name@example.com"),
            Self::Hostname => ("hostname", "www.example.com"),
            Self::Ipv4 => ("ipv4", "192.0.2.1"),
            Self::Ipv6 => ("ipv6", "2001:db8::1"),
            Self::Uri => ("uri", "https://example.com/path"),
            Self::UriReference => ("uri-reference", "/path?key=value"),
            Self::Uuid => ("uuid", "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c"),
        }
    }

    /// Whether the whole of `text` has this format.
    #[inline]
    pub fn matches(self, text: &str) -> bool {
        match self {
            Self::DateTime => time::is_date_time(text.as_bytes()),
            Self::Date => time::date(text.as_bytes()).is_some(),
            Self::Time => time::time(text.as_bytes()).is_some(),
            Self::Duration => time::is_duration(text.as_bytes()),
            Self::Email => email::is_email(text),
            Self::Hostname => hostname::is_hostname(text),
            Self::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
            Self::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
            Self::Uri => uri::is_uri(text),
            Self::UriReference => uri::is_reference(text),
            Self::Uuid => is_uuid(text.as_bytes()),
        }
    }
}

fn is_uuid(text: &[u8]) -> bool {
    static HEX: ByteSet = ByteSet::of(b"0123456789ABCDEFabcdef");
    text.len() == 36
        && [8, 13, 18, 23].iter().all(|&index| text[index] == b'-')
        && text.iter().filter(|&&byte| HEX.contains(byte)).count() == 32
}
