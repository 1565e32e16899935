//! Each format between two patterns, so that it can be searched together with patterns and lengths.

use crate::pattern;
use crate::schema::{Format, Pattern};

/// Which way to err, where a set of texts cannot be had exactly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approximation {
    /// Towards fewer texts, all of which belong.
    Under,
    /// Towards more texts, with all that belong among them.
    Over,
}

impl Approximation {
    /// The way to err for a set that is then negated, unless `holds`.
    pub fn negated_unless(self, holds: bool) -> Self {
        if (self == Self::Under) == holds { Self::Under } else { Self::Over }
    }
}

const DATE: &str = concat!(
    r"(?:\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)",
    r"|(?:0[13578]|1[02])-31)|(?:\d\d(?:0[48]|[2468][048]|[13579][26])",
    r"|(?:[02468][048]|[13579][26])00)-02-29)",
);
const MINUTE: &str = r"(?:[01]\d|2[0-3]):[0-5]\d";
const DAYS: &str = r"(?:\d+Y(?:\d+M(?:\d+D)?)?|\d+M(?:\d+D)?|\d+D)";
const HOURS: &str = r"T(?:\d+H(?:\d+M(?:\d+S)?)?|\d+M(?:\d+S)?|\d+S)";
const BYTE: &str = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)";
const HEX: &str = r"[\dA-Fa-f]";
const LABELS: &str = r"[a-zA-Z\d]{1,63}(?:\.[a-zA-Z\d]{1,63}){0,2}\.[a-z]{1,61}";
const PLAIN_URI: &str =
    r"[a-z][a-z\d]*:(?://[\w.-]+(?::\d+)?(?:/[\w./~-]*)?|[\w.~-][\w./~:-]*)(?:\?[\w=&.-]*)?";
const URI_TEXT: &str = r"[!#-;=?-\[\]_a-z~]*";

pub fn as_pattern(format: Format, approximation: Approximation) -> Pattern {
    let time = match approximation {
        Approximation::Under => format!(r"{MINUTE}:[0-5]\d(?:\.\d+)?(?:Z|[+-]{MINUTE})"),
        Approximation::Over => format!(r"{MINUTE}:(?:[0-5]\d|60)(?:\.\d+)?(?:[Zz]|[+-]{MINUTE})"),
    };
    let source = match (format, approximation) {
        (Format::Date, _) => DATE.to_owned(),
        (Format::Time, _) => time,
        (Format::DateTime, Approximation::Under) => format!("{DATE}T{time}"),
        (Format::DateTime, Approximation::Over) => format!("{DATE}[Tt]{time}"),
        (Format::Duration, _) => format!(r"P(?:{DAYS}(?:{HOURS})?|{HOURS}|\d+W)"),
        (Format::Uuid, _) => format!("{HEX}{{8}}(?:-{HEX}{{4}}){{3}}-{HEX}{{12}}"),
        (Format::Ipv4, _) => format!(r"{BYTE}(?:\.{BYTE}){{3}}"),
        (Format::Ipv6, Approximation::Under) => {
            format!("{HEX}{{1,4}}(?:(?::{HEX}{{1,4}}){{7}}|(?::{HEX}{{1,4}}){{0,5}}::{HEX}{{0,4}})")
        }
        (Format::Ipv6, Approximation::Over) => format!(r"(?={HEX}{{0,4}}:)[\dA-Fa-f:.]{{2,45}}"),
        (Format::Hostname, Approximation::Under) => format!("[a-z]{{1,63}}|{LABELS}"),
        (Format::Hostname, Approximation::Over) => r"[A-Za-z\d][A-Za-z\d.-]{0,252}".to_owned(),
        (Format::Email, Approximation::Under) => format!(r"[\w+-]{{1,64}}@{LABELS}"),
        (Format::Email, Approximation::Over) => {
            r#"(?:[!#-'*-9=?A-Z^-~]{1,64}|"[ -~]{0,62}")@[A-Za-z\d.:\[\]-]{1,253}"#.to_owned()
        }
        (Format::Uri, Approximation::Under) => PLAIN_URI.to_owned(),
        (Format::Uri, Approximation::Over) => format!(r"[A-Za-z][A-Za-z\d+.-]*:{URI_TEXT}"),
        (Format::UriReference, Approximation::Under) => {
            format!(r"{PLAIN_URI}|/?(?:[\w.~-][\w./~-]*)?")
        }
        (Format::UriReference, Approximation::Over) => URI_TEXT.to_owned(),
    };
    pattern::owned(format!("^(?:{source})$"))
}

/// Whether every text of the format `one` has the format `other`.
pub fn implies(one: Format, other: Format) -> bool {
    (one, other) == (Format::Uri, Format::UriReference)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Steps;

    /// Proofs rest on this.
    #[test]
    fn each_format_lies_between_its_patterns() {
        let long = format!("{0}@{1}.{1}.{1}.{2}", "a".repeat(64), "b".repeat(63), "c".repeat(61));
        let mut seeds = Format::ALL.map(Format::example).to_vec();
        seeds.extend(["2000-02-29", "1900-02-28", "2024-04-30", "23:59:60.5+00:00", "P1Y2M3DT4S"]);
        seeds.extend(["P3W", "255.249.0.10", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6::7", "a://b:1/?c#d"]);
        seeds.extend(["ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255", "\"a b\"@[IPv6:::1]"]);
        let mut texts =
            vec![long.clone(), format!("a{long}"), format!("{long}c"), long[65..].into()];
        for seed in seeds {
            for at in 0..seed.len() {
                let (before, after) = seed.split_at(at);
                texts.extend([before.to_owned(), format!("{before}{}", &after[1..])]);
                for letter in "0123469afgtzTZMS-_.:/@%#[\" ".chars() {
                    texts.push(format!("{before}{letter}{after}"));
                    texts.push(format!("{before}{letter}{}", &after[1..]));
                }
            }
        }
        for format in Format::ALL {
            let [inner, outer] = [Approximation::Under, Approximation::Over]
                .map(|approximation| as_pattern(format, approximation));
            let mut in_the_inner = 0;
            for text in &texts {
                let finds = |pattern: &Pattern| pattern.is_match(text, &mut Steps::new()).unwrap();
                let belongs = format.matches(text);
                assert!(if belongs { finds(&outer) } else { !finds(&inner) }, "{format:?}: {text}");
                in_the_inner += usize::from(belongs && finds(&inner));
                for other in Format::ALL.into_iter().filter(|&it| belongs && implies(format, it)) {
                    assert!(other.matches(text), "{other:?}: {text}");
                }
            }
            assert!(in_the_inner > 10, "{format:?}");
        }
    }
}
