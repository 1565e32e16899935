//! Calls that a server has left in the text or the reasoning, in its model's own markup.
//!
//! Such a call never runs, since text can be quoted. It is known by a marker outside code and an
//! offered tool's name, and no markup is parsed.

use std::collections::HashSet;

use super::{Doubt, Ending, Received};

/// A tag is a marker if its letters hold one of these.
const STEMS: [&str; 11] = [
    "toolcall",
    "tooluse",
    "toolcode",
    "toolrequest",
    "functioncall",
    "invoke",
    "parameter",
    "argkey",
    "pythontag",
    "actionstart",
    "dsml",
];
/// Or if they are one of these.
const TAGS: [&str; 3] = ["function", "tool", "tools"];
/// Markers that are no tags.
const PHRASES: [&str; 3] = ["to=functions.", "default_api", "functools["];
/// What stands right before an argument's name.
const KEY_OPENINGS: [&str; 3] = ["parameter name=\"", "parameter=", "<arg_key>"];
/// The keys that hold a call's arguments in JSON, and the others around those.
const HOLDERS: [&str; 4] = ["arguments", "parameters", "args", "input"];
const LABELS: [&str; 5] = ["name", "type", "id", "function", "tool"];

enum Mention<'t> {
    Tool(&'t str),
    Argument(&'t str),
}

impl Received {
    /// Keeps markup from passing for an answer, and a call from running without an argument that
    /// was left in it.
    #[inline]
    pub fn check_markup(&mut self, is_offered: impl Fn(&str) -> bool) {
        if !self.text.is_empty() || !self.thought.is_empty() {
            self.find_markup(&is_offered);
        }
    }

    fn find_markup(&mut self, is_offered: &dyn Fn(&str) -> bool) {
        let Self { text, thought, calls, ending, .. } = self;
        if calls.is_empty() {
            let names_tool =
                |markup| mentions(markup, is_offered).any(|it| matches!(it, Mention::Tool(_)));
            if matches!(ending, Ending::Complete | Ending::NoAnswer)
                && [text, thought].into_iter().filter_map(|it| markup(it)).any(names_tool)
            {
                *ending = Ending::CallInText;
            }
            return;
        }
        // A model drafts calls as it thinks, and may answer in JSON. Those tell only against a call
        // that has no arguments at all.
        let has_empty = calls.iter().any(|call| call.arguments == "{}");
        let bare_json = Some(text.trim_start()).filter(|it| has_empty && it.starts_with('{'));
        let drafts = has_empty.then(|| markup(thought)).flatten();
        for (markup, is_sure) in [(markup(text), true), (bare_json, false), (drafts, false)] {
            let Some(markup) = markup else { continue };
            let words = calls.iter().flat_map(|call| call.arguments.split('"'));
            let sent: HashSet<_> = words.map(|word| word.trim_end_matches('\\')).collect();
            // `None` is for an argument that could be any call's.
            let (mut tool, mut losers) = (None, HashSet::new());
            for mention in mentions(markup, is_offered) {
                match mention {
                    Mention::Tool(name) => tool = Some(name),
                    Mention::Argument(key) => losers.extend((!sent.contains(key)).then_some(tool)),
                }
            }
            for call in calls.iter_mut().filter(|call| is_sure || call.arguments == "{}") {
                if losers.contains(&None) || losers.contains(&Some(call.name())) {
                    call.doubt.get_or_insert(Doubt::Leaked);
                }
            }
        }
    }
}

/// `text` from its first marker that is not in code, or all of it if it is a call in bare JSON.
fn markup(text: &str) -> Option<&str> {
    if text.trim_start().starts_with(['{', '[']) {
        let head: Vec<_> = text.split('"').take(16).collect();
        let has = |key| head.contains(&key);
        if has("name") && (has("arguments") || has("parameters")) && !has("description") {
            return Some(text);
        }
    }
    first_marker(text)?;
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    outside_code(text).find_map(|part| Some(&text[offset(part) + first_marker(part)?..]))
}

fn first_marker(text: &str) -> Option<usize> {
    let tags = ['<', '['].map(|bracket| {
        text.match_indices(bracket).map(|(at, _)| at).find(|&at| is_marker(&text.as_bytes()[at..]))
    });
    // `contains` is much the faster of the two.
    let phrases = PHRASES.map(|phrase| text.contains(phrase).then(|| text.find(phrase)).flatten());
    tags.into_iter().chain(phrases).flatten().min()
}

/// Whether `text`, which starts with a bracket, starts with a marker.
fn is_marker(text: &[u8]) -> bool {
    let (mut letters, mut length) = ([0; 48], 0);
    let inside = text[1..].iter().take(letters.len()).take_while(|it| !b"<>[]= \"\n".contains(it));
    for letter in inside.filter(|it| it.is_ascii_alphabetic()) {
        (letters[length], length) = (*letter, length + 1);
    }
    let letters = &mut letters[..length];
    // Neither a type, as in `Vec<ToolCall>`, nor the words of a link.
    let is_prose = match text {
        [b'<', first, second, ..] => first.is_ascii_uppercase() && second.is_ascii_lowercase(),
        _ => letters.iter().any(u8::is_ascii_lowercase),
    };
    letters.make_ascii_lowercase();
    let tag = str::from_utf8(letters).unwrap_or_default();
    !is_prose && (STEMS.iter().any(|stem| tag.contains(stem)) || TAGS.contains(&tag))
}

/// The parts of Markdown that are neither fenced nor between backticks.
fn outside_code<'t>(text: &'t str) -> impl Iterator<Item = &'t str> {
    let mut open = None;
    let is_prose = move |line: &&'t str| {
        let rest = line.trim_start().trim_start_matches(['`', '~']);
        let marks = line.trim_start().strip_suffix(rest).unwrap_or_default();
        let is_fence = marks.len() >= 3 && !rest.contains('`');
        match open {
            Some(fence) if is_fence && marks.starts_with(fence) => open = None,
            None if is_fence => open = Some(marks),
            _ => return open.is_none(),
        }
        false
    };
    text.lines().filter(is_prose).flat_map(|line| {
        let parts = line.split('`').enumerate().filter(|(at, part)| *at == 0 || !part.is_empty());
        parts.map(|(_, part)| part).step_by(2)
    })
}

/// The offered tools and the arguments that `markup` names, in order.
fn mentions<'t>(
    markup: &'t str,
    is_offered: &dyn Fn(&str) -> bool,
) -> impl Iterator<Item = Mention<'t>> {
    let is_word = |it: char| it.is_alphanumeric() || "_-".contains(it);
    markup.split(move |it| !is_word(it)).filter(|word| !word.is_empty()).filter_map(move |word| {
        let (before, rest) = markup.split_at(word.as_ptr().addr() - markup.as_ptr().addr());
        let after = &rest[word.len()..];
        if KEY_OPENINGS.iter().any(|opening| before.ends_with(opening)) {
            return rest.split(['"', '<', '>', '\n']).next().map(Mention::Argument);
        }
        if let Some(opening) = before.strip_suffix('"').filter(|_| after.starts_with("\":")) {
            let holder = opening.trim_end_matches(['"', ':', '{', ' ', '\n']);
            let is_first = HOLDERS.iter().any(|key| holder.ends_with(key));
            let is_argument = is_first || !HOLDERS.contains(&word) && !LABELS.contains(&word);
            return is_argument.then_some(Mention::Argument(word));
        }
        if before.ends_with('(') && after.starts_with('=') {
            return Some(Mention::Argument(word));
        }
        // In a call the name follows a tag or a mark, and in a sentence a space.
        let is_placed = before.ends_with(['"', '\'', '=', '.', ':', '(', '['])
            || before.trim_end().ends_with(['>', ']']);
        // A name may have dots or spaces in it.
        let ends = rest.char_indices().take(128).filter(|&(_, it)| !is_word(it)).map(|(at, _)| at);
        let mut names = ends.chain([rest.len()]).take(4).map(|end| &rest[..end]);
        names.find(|name| is_placed && is_offered(name)).map(Mention::Tool)
    })
}
