//! Gives checked text to a user's type: all of it and exactly, or not at all.
//!
//! serde drops members silently only from values that it has buffered, as for `flatten` or an untagged
//! enum. So the result is written back, and those values are compared. A difference may be harmless,
//! like an alias. To tell, the call is read again with one edit at that place: a type that does not
//! notice the edit has not read what was there. An entry of a list or a map is read again alone,
//! which keeps this linear. When the budget runs out, the call is refused.

use std::cell::{Cell, LazyCell};
use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;
use serde::de::{DeserializeOwned, Error as _};

use super::compare::{
    Difference, MAX_FIELDS, children, compare, entry_fingerprint, fingerprint, pairs,
};
use super::deserializer::{dropped, read};
use crate::decode::entry::writer::{Mode, Writer};
use crate::decode::type_error::TypeError;
use crate::decode::{Envelope, Part, Reader};
use crate::json::write::push_quoted;
use crate::json::{Limit, Limits};
use crate::schema::Budget;

/// The bytes that may be read and written again for any call, and for each of its own.
const BUDGET: (usize, usize) = (8 << 20, 32);
/// The most items, and members that are containers, that are left beside a list. A tight cut is tried
/// first, and fails on a tuple or a wide struct. serde has no tuple or fixed array of more than 32.
type Cut = (usize, usize);
const TIGHT: Cut = (1, 4);
const LOOSE: Cut = (32, MAX_FIELDS);
/// Of a long string beside a list. Base64 is still valid at this length.
const KEPT_CHARACTERS: usize = 128;
/// A string that names no variant or field, and spells no date or id.
const JUNK: &str = r#""\u0001""#;

thread_local! {
    /// A user's type can hold a generated one, which holds a user's again. The inner ones were
    /// checked in the first reading, and checking them in each later one would double with each level.
    static IS_REREADING: Cell<bool> = const { Cell::new(false) };
}

/// Reads `text`, which is the whole of `call` or a value in it.
#[inline]
pub(in crate::decode) fn deserialize<A: Serialize + DeserializeOwned>(
    text: &str,
    call: &mut Reader<'_>,
) -> Result<A, TypeError> {
    let (value, buffered) = read(text, call.limits)?;
    if let Some(&first) = buffered.first().filter(|_| !IS_REREADING.get()) {
        let json = write(&value).ok_or_else(|| unwritable().at(first))?;
        let reread = |text: &str| {
            let (value, buffered) = read::<A>(text, Limits::NONE).ok()?;
            Some(RoundTrip { json: write(&value)?, buffered })
        };
        check(text, &RoundTrip { json, buffered }, &reread, call)?;
    }
    Ok(value)
}

/// What the type made of a text.
struct RoundTrip {
    json: String,
    buffered: Vec<usize>,
}

type Reread<'r> = &'r dyn Fn(&str) -> Option<RoundTrip>;

fn check(
    text: &str,
    written: &RoundTrip,
    reread: Reread<'_>,
    call: &mut Reader<'_>,
) -> Result<(), TypeError> {
    let limit = call.text().len().saturating_mul(BUDGET.1).saturating_add(BUDGET.0);
    let (sent, back) = (scan(text)?, scan(&written.json)?);
    let mut differences = Vec::new();
    compare(sent.root(), Some(back.root()), &written.buffered, &mut differences);
    let budget = &mut call.rare.get_mut().reread;
    budget.limit = limit;
    Prober { reread, budget }.verify(text, sent.root(), back.root(), &differences)
}

struct Prober<'p> {
    reread: Reread<'p>,
    budget: &'p mut Budget,
}

impl Prober<'_> {
    /// Refuses the first difference that cannot be shown to be harmless. `root` is all of `text`, and became `written`.
    fn verify(
        &mut self,
        text: &str,
        root: Part<'_>,
        written: Part<'_>,
        differences: &[Difference<'_>],
    ) -> Result<(), TypeError> {
        let before = LazyCell::new(|| fingerprint(written));
        for difference in differences {
            let value = match difference {
                Difference::Missing(value)
                | Difference::Renamed(value)
                | Difference::Rewritten(value)
                | Difference::Changed(value) => *value,
                Difference::Entries { sent, written: list, entries } => {
                    let held = children(*list).map(entry_fingerprint).collect();
                    let mut cuts = [TIGHT, LOOSE].as_slice();
                    for (entry, inner) in entries {
                        let mut alone =
                            |cut| self.verify_alone(text, root, (*sent, *entry), cut, &held);
                        let mut is_verified = alone(cuts[0])?;
                        if !is_verified && cuts.len() > 1 {
                            cuts = &cuts[1..];
                            is_verified = alone(cuts[0])?;
                        }
                        if !is_verified {
                            self.verify(text, root, written, inner)?;
                        }
                    }
                    continue;
                }
            };
            let Range { start, end } = value.span();
            let member = &text[value.outer_start()..end];
            let mut notices = |span: Range<usize>, new: &str| {
                let edited = [&text[..span.start], new, &text[span.end..]].concat();
                self.notices(text, &edited, || *before).map_err(|error| error.at(start))
            };
            // A struct refuses one of its fields twice, and no type takes more for being given more.
            let twice = || format!(",{member}");
            let is_read = match difference {
                Difference::Missing(_) => match value.json() {
                    "null" => notices(end..end, &twice())?,
                    // A flattened `Option` writes nothing, whether it failed or skipped this.
                    "false" => notices(end..end, &twice())? || notices(start..end, "true")?,
                    // A field that is there may still have swallowed the value.
                    _ => notices(end..end, &twice())? && notices(start..end, JUNK)?,
                },
                Difference::Renamed(_) => {
                    // A map takes a key twice, but reads every key and every value.
                    notices(end..end, &twice())?
                        || notices(end..end, &format!(",{JUNK}:{}", value.json()))?
                            && notices(start..end, JUNK)?
                }
                Difference::Rewritten(_) => notices(start..end, JUNK)?,
                _ => false,
            };
            if !is_read {
                let is_member =
                    matches!(difference, Difference::Missing(_) | Difference::Renamed(_));
                return Err(if is_member { dropped() } else { changed() }.at(start));
            }
        }
        Ok(())
    }

    /// Verifies `entry` in a call where it is the only one in `list`. Says whether that could be
    /// done: the type must make of it what it made of one in the whole call, which are `held`.
    fn verify_alone(
        &mut self,
        text: &str,
        root: Part<'_>,
        (list, entry): (Part<'_>, Part<'_>),
        cut: Cut,
        held: &HashSet<u64>,
    ) -> Result<bool, TypeError> {
        let (mut short, mut list_start) = (String::new(), 0);
        shorten(text, root, (list, entry), cut, &mut short, &mut list_start);
        let Some(written) = self.reread(&short).map_err(|it| it.at(entry.span().start))? else {
            return Ok(false);
        };
        let (sent, back) = (scan(&short)?, scan(&written.json)?);
        let mut found = Some((sent.root(), Some(back.root())));
        while let Some((outer, counterpart)) = found.filter(|it| it.0.span().start != list_start) {
            found = pairs(outer, counterpart).into_iter().find(|it| it.0.span().end > list_start);
        }
        let Some((list, Some(counterpart))) = found else { return Ok(false) };
        let mut entries = children(counterpart).peekable();
        if entries.peek().is_none() || !entries.all(|it| held.contains(&entry_fingerprint(it))) {
            return Ok(false);
        }
        let mut differences = Vec::new();
        compare(list, Some(counterpart), &written.buffered, &mut differences);
        let verified = self.verify(&short, sent.root(), back.root(), &differences);
        let in_text = |at: usize| entry.outer_start() + at.saturating_sub(list_start + 1);
        verified.map(|()| true).map_err(|error| error.moved(in_text))
    }

    /// Whether the type refuses `edited`, or makes something else of it than of `text`.
    fn notices(
        &mut self,
        text: &str,
        edited: &str,
        before: impl Fn() -> u64,
    ) -> Result<bool, TypeError> {
        let Some(after) = self.reread(edited)? else { return Ok(true) };
        let is_as_before =
            |it: &RoundTrip| scan(&it.json).map(|it| fingerprint(it.root()) == before());
        // A default may be the time or a random id, which differs without any edit.
        Ok(!is_as_before(&after)?
            && self.reread(text)?.map_or(Ok(false), |it| is_as_before(&it))?)
    }

    fn reread(&mut self, text: &str) -> Result<Option<RoundTrip>, TypeError> {
        struct Reset;

        impl Drop for Reset {
            fn drop(&mut self) {
                IS_REREADING.set(false);
            }
        }

        self.budget.spend(text.len()).ok_or(Limit::Work)?;
        IS_REREADING.set(true);
        let _reset = Reset;
        Ok((self.reread)(text).inspect(|it| self.budget.charge(it.json.len())))
    }
}

/// Copies `value` with only `entry` in `list`, and only the start of any other long list or string.
fn shorten(
    text: &str,
    value: Part<'_>,
    (list, entry): (Part<'_>, Part<'_>),
    cut: Cut,
    out: &mut String,
    list_start: &mut usize,
) {
    let Range { start, end } = value.span();
    if let Some(long) = value.as_str().filter(|it| it.len() > 4 * KEPT_CHARACTERS) {
        out.push_str(&text[value.outer_start()..start]);
        return push_quoted(out, &long.chars().take(KEPT_CHARACTERS).collect::<String>());
    }
    if value.is_empty() || !value.is_array() && !value.is_object() {
        return out.push_str(&text[value.outer_start()..end]);
    }
    out.push_str(&text[value.outer_start()..=start]);
    if start == list.span().start {
        *list_start = out.len() - 1;
        out.push_str(&text[entry.outer_start()..entry.span().end]);
    } else {
        let containers = children(value).filter(|it| it.is_array() || it.is_object());
        let is_cut = match value.is_array() {
            true => children(value).nth(cut.0).is_some(),
            false => {
                containers.take(MAX_FIELDS + 1).count() > cut.1
                    || children(value).nth(MAX_FIELDS).is_some()
            }
        };
        let holds_list = |child: &Part<'_>| child.span().contains(&list.span().start);
        let only =
            is_cut.then(|| children(value).find(holds_list).or(children(value).next())).flatten();
        for child in only.into_iter().chain(children(value).take_while(|_| !is_cut)) {
            shorten(text, child, (list, entry), cut, out, list_start);
            out.push(',');
        }
        out.pop();
    }
    out.push_str(&text[end - 1..end]);
}

fn scan(json: &str) -> Result<Envelope<'_>, TypeError> {
    Envelope::scan(json).map_err(|_| Limit::Work.into())
}

fn write(value: &impl Serialize) -> Option<String> {
    let mut writer = Writer::new(Mode::Revealing);
    value.serialize(&mut writer).ok()?;
    Some(writer.finish().to_owned())
}

fn changed() -> TypeError {
    TypeError::custom(
        "the tool cannot take this value as it is, although its schema allows it, so the call was not run",
    )
}

fn unwritable() -> TypeError {
    TypeError::custom(
        "the tool cannot show that it has taken all of this value, so the call was not run",
    )
}
