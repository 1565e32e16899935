//! Joins patterns into one, in which each keeps its own flags and groups. `None` past the budget.

use super::parse::parse;
use crate::schema::Budget;
use crate::slim::Collect;

/// A pattern that finds a match where any of `sources` does.
pub fn any(sources: &[&str], budget: &mut Budget) -> Option<String> {
    let mut groups = 0;
    let parts = sources.iter().map(|source| Some(embed(source, &mut groups, budget)?.0));
    Some(parts.try_collect_vec()?.join("|"))
}

/// A pattern that finds a match where each of `tests` has the outcome beside it.
pub fn all(tests: &[(String, bool)], budget: &mut Budget) -> Option<String> {
    if let [(only, true)] = tests {
        return Some(only.clone());
    }
    let (mut joined, mut groups) = (String::from("^"), 0);
    for (source, is_found) in tests {
        let (group, is_anchored) = embed(source, &mut groups, budget)?;
        let skip = if is_anchored { "" } else { r"[\s\S]*?" };
        joined += &format!("(?{}{skip}{group})", if *is_found { '=' } else { '!' });
    }
    Some(joined)
}

/// `source` as a group that follows so many capturing `groups`, and whether it is anchored.
fn embed(source: &str, groups: &mut usize, budget: &mut Budget) -> Option<(String, bool)> {
    let tree = parse(source).ok()?;
    budget.spend(1 + tree.work / 1024)?;
    let (mut text, mut copied) = (String::new(), 0);
    for label in tree.labels {
        text += &source[copied..label.start];
        copied = label.end;
        let label = &source[label];
        text += &match label.parse::<usize>() {
            Ok(number) => (number + *groups).to_string(),
            Err(_) => format!("{label}_{groups}"),
        };
    }
    text += &source[copied..];
    *groups += tree.groups;
    // Flags count only at the very start, so they move onto the group.
    let leading = text.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
    let flagged = leading.filter(|(flags, _)| flags.chars().all(|flag| "ims-".contains(flag)));
    let (flags, body) = flagged.unwrap_or(("", &text));
    Some((format!("(?{flags}:{body})"), tree.root.is_anchored()))
}
