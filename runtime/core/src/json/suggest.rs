//! The known name that a wrong one probably stands for.

/// Longer names are nobody's typo, and would be slow to compare.
const LONGEST: usize = 128;

/// A name's letters and digits, in lower case.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| match letter {
        _ if letter.is_ascii() => letter.to_ascii_lowercase(),
        _ => letter.to_lowercase().next().unwrap_or(letter),
    })
}

/// How many letters a name has, and a bit for each. It rules out most pairs without allocating.
fn sketch(name: &str) -> (usize, u64) {
    let add = |(len, bits): (usize, u64), letter: char| (len + 1, bits | 1 << (letter as u32 % 61));
    const BITS: [u64; 128] = {
        let (mut bits, mut byte) = ([0; 128], 0_u8);
        while byte < 128 {
            bits[byte as usize] =
                (byte.is_ascii_alphanumeric() as u64) << (byte.to_ascii_lowercase() % 61);
            byte += 1;
        }
        bits
    };
    if name.is_ascii() {
        let each = name.bytes().map(|byte| BITS[usize::from(byte % 128)]);
        return each.fold((0, 0), |(len, bits), bit| (len + usize::from(bit != 0), bits | bit));
    }
    letters(name).fold((0, 0), add)
}

/// The first of the `usable` names that are nearest to `sent`, if any is near.
pub fn nearest<'k>(
    sent: &str,
    known: &mut dyn Iterator<Item = &'k str>,
    usable: &dyn Fn(&str) -> bool,
) -> Option<&'k str> {
    if sent.len() > LONGEST {
        return None;
    }
    let outline = sketch(sent);
    let near = known.filter_map(|name| Some((distance(sent, outline, name)?, name)));
    near.filter(|(_, name)| usable(name))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

fn most_typos(letters: usize) -> usize {
    if letters < 3 { 0 } else { (letters / 4).clamp(1, 3) }
}

fn distance(sent: &str, (sent_len, sent_bits): (usize, u64), name: &str) -> Option<usize> {
    // A name this much shorter is near only if it shares an end, and most are ruled out by that.
    let differ = |ours: Option<&u8>, theirs: Option<&u8>| {
        ours.zip(theirs).is_some_and(|(a, b)| {
            a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && !a.eq_ignore_ascii_case(b)
        })
    };
    let (ours, theirs) = (sent.as_bytes(), name.as_bytes());
    if name.len() + most_typos(sent_len) < sent_len
        && differ(ours.first(), theirs.first())
        && differ(ours.last(), theirs.last())
    {
        return None;
    }
    let (len, bits) = sketch(name);
    let (shorter, longer) = (len.min(sent_len), len.max(sent_len));
    if shorter == 0 || name == sent || name.len() > LONGEST {
        return None;
    }
    let typos = most_typos(longer);
    let mistyped =
        longer - shorter <= typos && (bits ^ sent_bits).count_ones() as usize <= 2 * typos;
    let nested = shorter >= 3 && (bits & !sent_bits == 0 || sent_bits & !bits == 0);
    // Another ending, as in `queries` for `query`.
    let inflected =
        shorter >= 4 && longer - shorter <= 3 && (bits ^ sent_bits).count_ones() <= 4 && {
            let stem = letters(sent).zip(letters(name)).take_while(|(a, b)| a == b).count();
            stem >= 4 && stem + 1 >= shorter && stem + 3 >= longer
        };
    if !(mistyped || nested || inflected) {
        return None;
    }
    let (sent, name): (String, String) = (letters(sent).collect(), letters(name).collect());
    let distance = strsim::osa_distance(&sent, &name);
    let (part, whole) = if sent_len < len { (&sent, &name) } else { (&name, &sent) };
    let nested = nested && (whole.starts_with(part) || whole.ends_with(part));
    (distance <= typos || inflected || nested).then_some(distance)
}

/// Also sees through a namespace before a tool's name, and a model's control tokens after it.
pub(crate) fn nearest_tool<'k>(sent: &str, known: &[&'k str]) -> Option<&'k str> {
    let end = sent.char_indices().nth(4 * LONGEST).map_or(sent.len(), |(end, _)| end);
    let sent = &sent[..end];
    let stands_in = |name: &&str| {
        sent.match_indices(*name).any(|(start, _)| {
            !sent[..start].ends_with(char::is_alphanumeric)
                && !sent[start + name.len()..].starts_with(char::is_alphanumeric)
        })
    };
    let names = || known.iter().copied();
    let bare = sent.split('<').next().and_then(|name| name.rsplit(['.', ':', '/']).next());
    let respelt = names().find(|name| sketch(name).0 > 0 && letters(name).eq(letters(sent)));
    respelt
        .or_else(|| names().filter(stands_in).max_by_key(|name| name.len()))
        .or_else(|| nearest(bare?, &mut names(), &|_| true))
        .or_else(|| nearest(sent, &mut names(), &|_| true))
}

/// The closest of `known` to a `word` that a person mistyped, if one is close. It is stricter
/// than `nearest`, which also follows a model to another ending or a longer name.
///
/// Case, `_` and `-` are free; beyond them, one edit is allowed for every four characters.
pub fn misspelt<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(word, &mut known.into_iter())
}

fn closest<'a>(word: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let folded = fold(word);
    let length = folded.chars().count();
    let close = known.filter_map(|candidate| {
        let other = fold(candidate);
        let other_length = other.chars().count();
        let allowed = (length.max(other_length) / 4).min(3);
        if length.abs_diff(other_length) > allowed || length > 2 * LONGEST {
            return None;
        }
        let edits = strsim::osa_distance(&folded, &other);
        (edits <= allowed).then(|| ((edits, strsim::osa_distance(word, candidate)), candidate))
    });
    close.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}
