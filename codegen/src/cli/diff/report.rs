//! Prints changes, for people or for programs. Neither form has a control or a hidden character in it.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};

use toolcast_core::json::Json;
use toolcast_core::json::quote::Escaped;

use super::change::{Change, Finding, Subject, Verdict};
use super::phrases::at_place;

/// The most characters of a name and of a witness that a person is shown.
const NAME: usize = 128;
const WITNESS: usize = 400;
/// The most changes of one tool that a person is shown.
const LISTED: usize = 50;

pub fn json(tools: &BTreeMap<&str, Vec<Change>>) -> String {
    let entry = |tool: &str, change: &Change| {
        let (verdict, kind) = (name(change.verdict()), name(change.subject));
        let mut members = vec![
            ("tool", tool),
            ("verdict", &verdict),
            ("kind", &kind),
            ("place", &change.place),
            ("change", &change.message),
        ];
        if let Finding::Witness(witness) = &change.finding {
            let key = if change.subject == Subject::Output { "result" } else { "witness" };
            members.extend([(key, &*witness.text), ("refusal", &witness.refusal)]);
        }
        Json::object(members.into_iter().map(|(key, text)| (key, text.into())))
    };
    let entries = tools.iter().flat_map(|(tool, all)| all.iter().map(|it| entry(tool, it)));
    let text = format!("{:#}", Json::Array(entries.collect()));
    // The escapes are JSON's own, so the text still means the same.
    text.lines().map(|line| format!("{}\n", Escaped(line, usize::MAX))).collect()
}

pub fn for_people(tools: &BTreeMap<&str, Vec<Change>>) -> String {
    if tools.is_empty() {
        return "no changes\n".to_owned();
    }
    let mut out = String::new();
    for (tool, of_tool) in tools {
        _ = writeln!(out, "{}", Escaped(tool, NAME));
        of_tool.iter().take(LISTED).for_each(|change| write_change(&mut out, change));
        if of_tool.len() > LISTED {
            _ = writeln!(out, "  and {} more, which --json lists", of_tool.len() - LISTED);
        }
        out.push('\n');
    }
    let counts = [Verdict::Breaking, Verdict::Undecided, Verdict::Compatible].map(|verdict| {
        let given = tools.values().flatten().filter(|it| it.verdict() == verdict);
        format!("{} {}", given.count(), name(verdict))
    });
    out + &counts.join(", ") + "\n"
}

fn write_change(out: &mut String, change: &Change) {
    let mut line = |label: &str, text: String| _ = writeln!(out, "  {label:<10}  {text}");
    line(&name(change.verdict()), at_place(&change.place, &change.message));
    let Finding::Witness(witness) = &change.finding else { return };
    let (accepted, refused) = match change.subject {
        Subject::Output => ("now possible", "was refused"),
        _ => ("was accepted", "now refused"),
    };
    let is_cut = witness.text.chars().nth(WITNESS).is_some();
    let note = if is_cut { " (--json has all of it)" } else { "" };
    line("", format!("{accepted}: {}{note}", Escaped(&witness.text, WITNESS)));
    line("", format!("{refused}: {}", Escaped(&witness.refusal, WITNESS)));
}

fn name(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}
