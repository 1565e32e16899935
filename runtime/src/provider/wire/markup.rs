//! Calls that a server has left in the text, in its model's own markup.
//!
//! Such a call never runs, since text can be quoted. It is known by a marker outside code and an
//! offered tool's name, and no markup is parsed.

use std::collections::HashSet;

use memchr::{memchr2, memchr3};

use super::text::after_thinking;
use super::{Ending, Response, SentCall, WireFault};
use crate::decode::Envelope;
use crate::json::{Json, Text};

/// A tag is a marker if its letters hold one of these.
const STEMS: [&str; 9] = [
    "toolcall",
    "tooluse",
    "toolcode",
    "toolrequest",
    "functioncall",
    "argkey",
    "pythontag",
    "actionstart",
    "dsml",
];
/// Or if they end in one of these ordinary words, and a name or JSON follows.
const WORDS: [&str; 5] = ["function", "invoke", "parameter", "tool", "tools"];
/// Markers that are no tags. In reasoning they are only how a model speaks of its tools.
const PHRASES: [&str; 3] = ["to=functions.", "default_api", "functools["];
/// What stands right before an argument's name.
const KEY_OPENINGS: [&str; 4] =
    ["parameter name=\"", "parameter name='", "parameter=", "<arg_key>"];

/// The schema of the tool that is offered under a name.
type Tools<'s, 'f> = &'f dyn Fn(&str) -> Option<&'s Json>;

enum Mention<'t> {
    Tool(&'t str),
    /// It stands where the name of an argument would.
    Key(&'t str),
}

impl Response {
    /// Makes sure that markup does not count as an answer, and that no call runs without an
    /// argument that was left in the markup.
    #[inline]
    pub fn check_markup(&mut self, tools: Tools<'_, '_>) {
        // Every marker has one of these.
        let has_mark = |text: &str| {
            let bytes = text.as_bytes();
            !bytes.is_empty()
                && memchr3(b'<', b'[', b'{', bytes).or_else(|| memchr2(b'=', b'_', bytes)).is_some()
        };
        if has_mark(&self.text) || has_mark(&self.thinking) {
            self.find_markup(tools);
        }
    }

    fn find_markup(&mut self, tools: Tools<'_, '_>) {
        let Self { text, thinking, calls, ending, .. } = self;
        let answer = after_thinking(text).unwrap_or(text).trim_start();
        let in_text = as_call(answer).or_else(|| markup(text, &PHRASES));
        let in_thinking = || as_call(thinking.trim_start()).or_else(|| markup(thinking, &[]));
        if calls.is_empty() {
            let names_tool =
                |markup| mentions(markup, tools).any(|it| matches!(it, Mention::Tool(_)));
            if matches!(ending, Ending::Complete | Ending::NoAnswer)
                && (in_text.is_some_and(names_tool) || in_thinking().is_some_and(names_tool))
            {
                *ending = Ending::CallInText;
            }
            return;
        }
        in_text.inspect(|markup| refuse_leaks(markup, calls.iter_mut(), tools));
        // A model drafts calls as it thinks, and may answer in JSON. Those count only against a call
        // that has no arguments at all.
        let is_empty = |call: &SentCall| call.arguments == "{}";
        if calls.iter().any(is_empty) {
            for markup in
                [in_thinking(), answer.starts_with('{').then_some(answer)].into_iter().flatten()
            {
                refuse_leaks(markup, calls.iter_mut().filter(|call| is_empty(call)), tools);
            }
        }
    }
}

/// Refuses each call that lacks a parameter which `markup` gives, unless that is in another tool's call.
#[cold]
fn refuse_leaks<'c>(
    markup: &str,
    calls: impl Iterator<Item = &'c mut SentCall>,
    tools: Tools<'_, '_>,
) {
    let declared = |tool: &str| {
        tools(tool).and_then(|it| it.get("properties")?.as_object()).unwrap_or_default()
    };
    // Each key, with the tool that was named before it if that tool has it.
    let (mut keys, mut tool) = (HashSet::new(), None);
    let mut found = mentions(markup, tools).peekable();
    while let Some(mention) = found.next() {
        match mention {
            Mention::Tool(name) => tool = Some(name),
            Mention::Key("name") if matches!(found.peek(), Some(Mention::Tool(_))) => {}
            Mention::Key(key) => {
                keys.insert((
                    key,
                    tool.filter(|tool| declared(tool).iter().any(|(it, _)| it == key)),
                ));
            }
        }
    }
    for call in calls.filter(|call| matches!(call.fault, None | Some(WireFault::Incomplete))) {
        let sent = Envelope::scan(&call.arguments).ok();
        let is_lost = |(key, _): &(Text, Json)| {
            [None, Some(call.name())].iter().any(|&tool| keys.contains(&(key.as_str(), tool)))
                && sent.as_ref().is_none_or(|sent| !sent.root().get(key).is_written())
        };
        // A tool that takes any member has none to know by name.
        let takes_any = tools(call.name())
            .is_some_and(|it| it.get("additionalProperties") != Some(&Json::Bool(false)));
        let is_emptied = takes_any
            && call.arguments == "{}"
            && KEY_OPENINGS.iter().any(|it| markup.contains(it));
        let is_leaked = is_emptied || declared(call.name()).iter().any(is_lost);
        drop(sent);
        if is_leaked {
            call.fault = Some(WireFault::Leaked);
        }
    }
}

/// `text`, if it starts as a call in bare JSON does.
fn as_call(text: &str) -> Option<&str> {
    let head: Vec<_> = text.strip_prefix(['{', '['])?.split('"').take(16).collect();
    // A tool's definition has a description before its parameters.
    let next = head.iter().find(|key| ["arguments", "parameters", "description"].contains(key))?;
    (head.contains(&"name") && *next != "description").then_some(text)
}

/// `text` from its first marker that is not in code.
fn markup<'t>(text: &'t str, phrases: &[&str]) -> Option<&'t str> {
    first_marker(text, text.len(), phrases)?;
    outside_code(text).find_map(|part| {
        let rest = &text[part.as_ptr().addr() - text.as_ptr().addr()..];
        Some(&rest[first_marker(rest, part.len(), phrases)?..])
    })
}

/// The first that starts before `end`.
fn first_marker(text: &str, end: usize, phrases: &[&str]) -> Option<usize> {
    let part = &text[..end];
    let tags = ['<', '['].map(|bracket| {
        part.match_indices(bracket).map(|(at, _)| at).find(|&at| is_marker(&text.as_bytes()[at..]))
    });
    // `contains` is much the faster of the two.
    let phrases = phrases.iter().filter(|it| part.contains(**it)).map(|it| part.find(it));
    tags.into_iter().chain(phrases).flatten().min()
}

/// Whether `text`, which starts with a bracket, starts with a marker.
fn is_marker(text: &[u8]) -> bool {
    let (mut letters, mut length) = ([0; 48], 0);
    let inside = text[1..].iter().take(letters.len()).take_while(|it| !b"<>[]= \"\n".contains(it));
    let after = &text[1 + inside.clone().count()..];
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
    let has_content =
        || ["=", " name=", ">{", ">\n{"].iter().any(|it| after.starts_with(it.as_bytes()));
    !is_prose
        && (STEMS.iter().any(|stem| tag.contains(stem))
            || WORDS.iter().any(|word| tag.ends_with(word)) && has_content())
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
        // What follows the last backtick is no code, even if that one closes nothing.
        let last = line.rsplit_once('`').map(|(_, last)| last);
        parts.map(|(_, part)| part).step_by(2).chain(last)
    })
}

/// The offered tools and the keys that `markup` names, in order.
fn mentions<'t>(markup: &'t str, tools: Tools<'_, '_>) -> impl Iterator<Item = Mention<'t>> {
    let is_word = |it: char| it.is_alphanumeric() || "_-".contains(it);
    markup.split(move |it| !is_word(it)).filter(|word| !word.is_empty()).filter_map(move |word| {
        let (before, rest) = markup.split_at(word.as_ptr().addr() - markup.as_ptr().addr());
        // A name may have dots or spaces in it.
        let ends = rest
            .char_indices()
            .chain([(rest.len(), ' ')])
            .take(129)
            .filter(|&(_, it)| !is_word(it));
        let mut names = ends.take(4).map(|(end, _)| &rest[..end]);
        if KEY_OPENINGS.iter().any(|opening| before.ends_with(opening)) {
            return names
                .find(|name| rest[name.len()..].starts_with(['"', '\'', '<', '>']))
                .map(Mention::Key);
        }
        // In a call a tool's name follows a tag or a mark, and in a sentence a space.
        let is_placed = before.ends_with(['"', '\'', '=', '.', ':', '(', '['])
            || before.trim_end().ends_with(['>', ']']);
        if let Some(name) = names.find(|name| is_placed && tools(name).is_some()) {
            return Some(Mention::Tool(name));
        }
        let after = rest[word.len()..].trim_start_matches(['\\', '"', '\'', ' ']);
        let is_attribute =
            before.strip_suffix(' ').is_some_and(|it| it.ends_with(|it| is_word(it) || it == '"'));
        let is_key = after.starts_with(':')
            || after.starts_with('=') && !is_attribute && !before.ends_with('<')
            || after.starts_with('>') && before.ends_with('<');
        is_key.then_some(Mention::Key(word))
    })
}
