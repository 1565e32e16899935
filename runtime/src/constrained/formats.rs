//! Strings in the formats that the strict reading asserts. Each keeps its text as it was sent.
//!
//! ```
//! use toolcast_runtime::formats::Date;
//!
//! let leap_day: Date = "2024-02-29".parse()?;
//! assert_eq!(leap_day, "2024-02-29");
//! assert!("2023-02-29".parse::<Date>().is_err());
//! # Ok::<(), toolcast_runtime::ConstraintError>(())
//! ```

use std::fmt;

use super::BoundedString;
use crate::format::Format;
use crate::read::{Decode, Decoded, Reader, require};
use crate::rules::Rules;

macro_rules! formats {
    ($($(#[$docs:meta])* $name:ident = $format:literal,)*) => {$(
        $(#[$docs])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(BoundedString<0>);

        impl Decode for $name {
            #[inline]
            fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
                let text: BoundedString<0> = reader.read()?;
                require(Format::$name.matches(&text))?;
                Ok(Self(text))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        const _: () = {
            static RULES: Rules = Rules::new(concat!(r#"[{"type":"string","format":""#, $format, r#""}]"#));
            crate::__text_traits!($name, RULES, &[0]);
            crate::__deserialize_by_decoding!($name, RULES, &[0]);
        };
    )*};
}

formats! {
    /// A `date`, such as `2025-01-31`.
    Date = "date",
    /// A `date-time`, such as `2025-01-31T09:30:00Z`.
    DateTime = "date-time",
    /// A `duration`, such as `P1DT2H`.
    Duration = "duration",
    /// An `email` address.
    Email = "email",
    /// A `hostname`.
    Hostname = "hostname",
    /// An `ipv4` address.
    Ipv4 = "ipv4",
    /// An `ipv6` address.
    Ipv6 = "ipv6",
    /// A `time` with its offset, such as `09:30:00+01:00`.
    Time = "time",
    /// A `uri`, which has a scheme.
    Uri = "uri",
    /// A `uri-reference`, which may be relative.
    UriReference = "uri-reference",
    /// A `uuid`, with its hyphens.
    Uuid = "uuid",
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_takes_its_own_format_and_explains_a_refusal() {
        macro_rules! check {
            ($($name:ident)*) => {$(
                let example = Format::$name.example();
                assert_eq!(serde_json::from_value::<$name>(example.into()).unwrap(), example);
                let error = $name::try_from("not one").unwrap_err().to_string();
                assert!(error.contains(example), "{error}");
            )*};
        }
        check!(Date DateTime Duration Email Hostname Ipv4 Ipv6 Time Uri UriReference Uuid);
    }
}
