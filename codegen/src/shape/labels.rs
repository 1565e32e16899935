//! What to call the variants of a union.

use std::collections::{HashMap, HashSet};

use toolcast_core::json::{Json, Kinds, Text};
use toolcast_core::schema::Summary;
use toolcast_core::slim::Collect;

use super::parts::Part;
use super::shaper::Shaper;
use crate::analysis::Alternative;

impl Shaper<'_> {
    /// The name of the definition that the innermost chosen branch refers to, or its title.
    pub(super) fn branch_name(&self, alternative: &Alternative) -> Option<String> {
        let branch = *alternative.branches.last()?;
        let target = self.schemas.unwrapped(&[branch]);
        let target = target.first().filter(|_| target.len() == 1).map(|&id| self.schemas.notes(id));
        let names = [
            self.schemas.notes(branch).text("title"),
            target.and_then(|target| target.name.as_deref()),
            target.and_then(|target| target.text("title")),
        ];
        // Neither a sentence nor one of Zod's numbered definitions makes a name.
        let is_name =
            |name: &&str| name.split_whitespace().count() <= 5 && !name.starts_with("__schema");
        names.into_iter().flatten().find(is_name).map(str::to_owned)
    }

    pub(super) fn kind_label(&self, part: &Part, after_constants: bool) -> &'static str {
        let whole =
            |one: &Alternative| !self.schemas.passing_kinds(&one.nodes).overlaps(Kinds::FRACTION);
        let integers = part.unlisted.iter().all(whole)
            && part.values().iter().all(|value| Kinds::of(value) == Kinds::INTEGER);
        match part.kind {
            Kinds::STRING if after_constants => "custom",
            Kinds::NUMBER if integers => "integer",
            kind => kind.names().next().unwrap_or("value"),
        }
    }

    /// For each object or array, its title, or else what sets it apart from the others.
    pub(super) fn labels(&self, alternatives: &[Alternative], kind: Kinds) -> Vec<String> {
        let names = distinguish(alternatives, &|one| self.branch_name(one).collect_vec(), 0);
        let summary = |one: &Alternative| Summary::of(self.schemas, &one.nodes);
        let declared = |one: &Alternative| {
            summary(one).objects.properties.iter().map(|(key, _)| key.to_string()).collect_vec()
        };
        let required = |one: &Alternative| {
            self.schemas.required(&one.nodes).iter().map(|key| key.to_string()).collect_vec()
        };
        let hints = [
            distinguish(alternatives, &required, 2),
            distinguish(alternatives, &|one| constants(&summary(one)), 2),
            distinguish(alternatives, &declared, 2),
        ];
        let label = |(at, one): (usize, &Alternative)| {
            names[at].clone().unwrap_or_else(|| match hints.iter().find_map(|it| it[at].clone()) {
                _ if kind == Kinds::ARRAY => array_label(&summary(one)),
                Some(hint) => hint,
                None => if declared(one).is_empty() { "map" } else { "object" }.to_owned(),
            })
        };
        alternatives.iter().enumerate().map(label).collect_vec()
    }
}

/// For each alternative, the first of its `words` that no other has, or else up to `most` that some lack.
fn distinguish(
    alternatives: &[Alternative],
    words: &dyn Fn(&Alternative) -> Vec<String>,
    most: usize,
) -> Vec<Option<String>> {
    let lists = alternatives.iter().map(words).collect_vec();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for list in &lists {
        let mut seen = HashSet::new();
        for word in list.iter().filter(|word| seen.insert(word.as_str())) {
            *uses.entry(word).or_default() += 1;
        }
    }
    let pick = |list: &Vec<String>| {
        let rare = list
            .iter()
            .filter(|it| uses[it.as_str()] < lists.len())
            .take(most)
            .cloned()
            .collect_vec();
        let own = list.iter().find(|it| uses[it.as_str()] == 1).cloned();
        own.or((!rare.is_empty()).then(|| rare.join(" and ")))
    };
    lists.iter().map(pick).collect_vec()
}

/// The required members that have one value. A number or a boolean can tag an object too.
fn constants(summary: &Summary<'_>) -> Vec<String> {
    let constant = |key: &Text| match summary.graph.values(&summary.member(key))?.as_slice() {
        [Json::String(only)] => Some(format!("{key} {only}")),
        [only] => Some(format!("{key} {only}")),
        _ => None,
    };
    summary.required().iter().filter_map(constant).collect_vec()
}

fn array_label(Summary { graph, arrays, .. }: &Summary<'_>) -> String {
    if arrays.prefix > 0 {
        return "tuple".to_owned();
    }
    let named = graph.unwrapped(&arrays.rest).first().and_then(|&id| graph.notes(id).name.clone());
    let kinds = graph.passing_kinds(&arrays.rest).names().collect_vec();
    let item = named.or_else(|| (kinds.len() == 1).then(|| kinds[0].to_owned()));
    format!("{} list", item.unwrap_or_default())
}
