//! Strings in the formats that the strict reading asserts. Each keeps its text as it was sent.
//!
//! They compare by value, with each other and with plain strings: one instant in two zones is equal,
//! and so is one UUID in two cases. Dates, instants, addresses and UUIDs also have an order.
//!
//! Times compare in UTC, and durations by months, days and seconds: `PT1H` is `PT60M`, and `P1D` is not
//! `PT24H`. A domain's case does not count, and URIs compare as text. For the spelling, compare `as_str()`.
//!
//! An `xn--` label is decoded and held to IDNA2008's characters and contexts, but not to normalisation or the
//! rule for right-to-left labels. A zero-width non-joiner passes between any two characters of Arabic,
//! Syriac, N'Ko, Mongolian, Mandaic or Adlam, and elsewhere must follow a virama.
//!
//! ```
//! use toolcast_runtime::formats::Date;
//!
//! let leap_day: Date = "2024-02-29".parse()?;
//! assert_eq!(leap_day, "2024-02-29");
//! assert!("2023-02-29".parse::<Date>().is_err());
//! # Ok::<(), toolcast_runtime::ConstraintError>(())
//! ```

use super::BoundedString;
use crate::decode::{Decode, Decoded, Reader, require};
use crate::schema::Format;
use crate::schema::Rules;

macro_rules! formats {
    ($($(#[$docs:meta])* $name:ident = $format:literal $(: $order:tt)?,)*) => {$(
        $(#[$docs])*
        #[derive(Clone)]
        pub struct $name(BoundedString<0>);

        impl Decode for $name {
            #[inline]
            fn decode(reader: &mut Reader<'_>) -> Decoded<Self> {
                let text: BoundedString<0> = reader.read()?;
                require(Format::$name.matches(&text))?;
                Ok(Self(text))
            }
        }

        const _: () = {
            static RULES: Rules = Rules::new(concat!(r#"[{"type":"string","format":""#, $format, r#""}]"#));
            crate::__print_as!([] $name, Debug, this => &this.0);
            crate::__format_traits!($name, $name $(, $order)?);
            crate::__described_by!($name, RULES, [0]);
        };
    )*};
}

formats! {
    /// A `date`, such as `2025-01-31`.
    Date = "date": Ord,
    /// A `date-time`, such as `2025-01-31T09:30:00Z`.
    DateTime = "date-time": Ord,
    /// A `duration`, such as `P1DT2H`.
    Duration = "duration",
    /// An `email` address.
    Email = "email",
    /// A `hostname`.
    Hostname = "hostname",
    /// An `ipv4` address.
    Ipv4 = "ipv4": Ord,
    /// An `ipv6` address.
    Ipv6 = "ipv6": Ord,
    /// A `time` with its offset, such as `09:30:00+01:00`.
    Time = "time",
    /// A `uri`, which has a scheme.
    Uri = "uri",
    /// A `uri-reference`, which may be relative.
    UriReference = "uri-reference",
    /// A `uuid`, with its hyphens.
    Uuid = "uuid": Ord,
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

    fn parsed<T: std::str::FromStr<Err = crate::ConstraintError>>(texts: &[&str]) -> Vec<T> {
        texts.iter().map(|text| text.parse().unwrap()).collect()
    }

    #[test]
    fn order_is_by_value() {
        fn ascends<T: Ord>(values: &[T]) -> bool {
            values.is_sorted_by(|one, next| one < next)
        }
        assert!(ascends(&parsed::<DateTime>(&[
            "0000-01-01T00:00:00+23:59",
            "2016-12-31T23:59:59.9Z",
            "2016-12-31T15:59:60-08:00",
            "2017-01-01T00:00:00Z",
            "2024-03-01T04:00:00+05:00",
            "2024-02-29T23:00:00.05Z",
            "2024-02-29T23:00:00.5Z",
            "2025-01-31T10:00:00+05:00",
            "2025-01-31T09:00:00Z",
        ])));
        assert!(ascends(&parsed::<Date>(&["2024-12-31", "2025-01-02"])));
        assert!(ascends(&parsed::<Ipv4>(&["9.0.0.1", "10.0.0.1"])));
        assert!(ascends(&parsed::<Ipv6>(&["::f", "::10", "1::"])));
        assert!(ascends(&parsed::<Uuid>(&[
            "af2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c",
            "BF2B8C1E-7A4D-4E9B-B6C5-0D1E2F3A4B5C"
        ])));
    }

    #[test]
    fn two_spellings_of_a_value_are_one() {
        macro_rules! check {
            ($($name:ident: $one:literal == $same:literal != $other:literal;)*) => {$(
                let values = parsed::<$name>(&[$one, $same, $other]);
                assert!(values[0] == values[1] && values[0] != values[2], $one);
                assert!(values[0] == $same && $other != values[0] && values[0] != "neither");
                assert_eq!(values[1].as_str(), $same);
                assert_eq!(std::collections::HashSet::<$name>::from_iter(values).len(), 2);
            )*};
        }
        check! {
            DateTime: "2025-01-01T01:00:00+05:00" == "2024-12-31t20:00:00.000z" != "2025-01-01T01:00:00Z";
            Time: "01:00:00+05:00" == "20:00:00Z" != "01:00:00Z";
            Duration: "P1Y0M7DT1H" == "P12M7DT60M" != "P1Y0M6DT25H";
            Email: "Ann@Example.com" == "Ann@example.COM" != "ann@example.com";
            Hostname: "Example.com" == "example.COM" != "example.org";
            Ipv6: "2001:DB8::1" == "2001:db8:0:0:0:0:0:1" != "2001:db8::2";
            Uuid: "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c" == "3F2B8C1E-7A4D-4E9B-B6C5-0D1E2F3A4B5C"
                != "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5d";
        }
    }
}
