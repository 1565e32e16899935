//! Prints changes, for people or for programs. Neither form has a control or a hidden character in it.

use std::fmt::Write;

use toolcast_core::json::Json;
use toolcast_core::json::quote::Escaped;

use super::change::{Change, Subject, Verdict};
use super::phrases::at_place;

/// The most characters of a name and of a witness that a person is shown.
const NAME: usize = 128;
const WITNESS: usize = 400;
/// The most changes of one tool that a person is shown.
const LISTED: usize = 50;

pub fn json(changes: &[Change]) -> String {
    let entry = |change: &Change| {
        let (verdict, kind) = (change.verdict.name(), change.subject.name());
        let mut members = vec![
            ("tool", &*change.tool),
            ("verdict", &verdict),
            ("kind", &kind),
            ("place", &change.place),
            ("change", &change.message),
        ];
        if let Some(witness) = &change.witness {
            let key = if change.subject == Subject::Output { "result" } else { "witness" };
            members.extend([(key, &*witness.text), ("refusal", &witness.refusal)]);
        }
        Json::object(members.into_iter().map(|(key, text)| (key, text.into())))
    };
    let text = format!("{:#}", Json::Array(changes.iter().map(entry).collect()));
    // The escapes are JSON's own, so the text still means the same.
    text.lines().map(|line| format!("{}\n", Escaped(line, usize::MAX))).collect()
}

pub fn for_people(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "no changes\n".to_owned();
    }
    let mut out = String::new();
    for of_tool in changes.chunk_by(|a, b| a.tool == b.tool) {
        _ = writeln!(out, "{}", Escaped(&of_tool[0].tool, NAME));
        of_tool.iter().take(LISTED).for_each(|change| write_change(&mut out, change));
        if of_tool.len() > LISTED {
            _ = writeln!(out, "  and {} more, which --json lists", of_tool.len() - LISTED);
        }
        out.push('\n');
    }
    let counts = Verdict::ALL.map(|verdict| {
        format!("{} {}", changes.iter().filter(|it| it.verdict == verdict).count(), verdict.name())
    });
    out + &counts.join(", ") + "\n"
}

fn write_change(out: &mut String, change: &Change) {
    let mut line = |label: &str, text: String| _ = writeln!(out, "  {label:<10}  {text}");
    line(&change.verdict.name(), at_place(&change.place, &change.message));
    let Some(witness) = &change.witness else { return };
    let (accepted, refused) = match change.subject {
        Subject::Output => ("now possible", "was refused"),
        _ => ("was accepted", "now refused"),
    };
    let is_cut = witness.text.chars().nth(WITNESS).is_some();
    let note = if is_cut { " (--json has all of it)" } else { "" };
    line("", format!("{accepted}: {}{note}", Escaped(&witness.text, WITNESS)));
    line("", format!("{refused}: {}", Escaped(&witness.refusal, WITNESS)));
}
