//! What a set of nodes accepts, in words. It names every constraint on the value itself, so that
//! fixing one does not break the next.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Display, Formatter};

use crate::check::breaks_bounds;
use crate::json::quote::{Escaped, Name, Quoted, write_list};
use crate::json::{Identity, Json, Kinds};
use crate::schema::{Constraint, Graph, Mode, Node, NodeId, Phrase, Span, Steps, Summary};
use crate::slim::{Collect, PushAll};

/// What is said of nodes that have no constraint to put in words.
pub(super) const ANY_VALUE: &str = "any value";
pub(super) const NO_VALUE: &str = "no value";

const DEPTH: u8 = 3;
/// The most unions that one wording spells out, however they nest.
const MAX_UNIONS: u8 = 48;
const ANOTHER_FORM: &str = "another form";
/// The most schemas on one value that are put into words.
const MAX_PARTS: usize = 256;
/// The most tags and required keys that are named.
const MAX_KEYS: usize = 24;

/// A value that passes all of `nodes`.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    graph: &'a Graph,
    nodes: &'a [NodeId],
    /// How many more arrays and negations to look into.
    depth: u8,
    /// What the wording that this is a part of has left of [`MAX_UNIONS`].
    unions_left: Option<&'a Cell<u8>>,
}

/// What node `id` accepts, as a fault would put it.
pub fn in_words(graph: &Graph, id: NodeId) -> String {
    Wanted::new(graph, &[id]).to_string()
}

impl<'a> Wanted<'a> {
    pub fn new(graph: &'a Graph, nodes: &'a [NodeId]) -> Self {
        Self { graph, nodes, depth: DEPTH, unions_left: None }
    }

    fn inner<'b>(&'b self, nodes: &'b [NodeId]) -> Wanted<'b> {
        Wanted { nodes, depth: self.depth.saturating_sub(1), ..*self }
    }

    fn parts(&self) -> impl Iterator<Item = &'a Node> + Clone {
        self.graph.each(self.nodes)
    }

    fn words(&self) -> String {
        let (summary, all) = (Summary::of(self.graph, self.nodes), Cell::new(MAX_UNIONS));
        let nodes = &summary.nodes[..summary.nodes.len().min(MAX_PARTS)];
        Wanted { nodes, unions_left: self.unions_left.or(Some(&all)), ..*self }.summarised(&summary)
    }

    /// `nodes` are those of `summary`.
    fn summarised(&self, summary: &Summary<'_>) -> String {
        let mut kinds =
            self.parts().fold(Kinds::ALL, |kinds, node| kinds & node.own_kinds(Mode::Strict));
        if let Some(values) = self.values(kinds) {
            return values;
        }
        let mut unions = summary.unions.iter().take(MAX_PARTS).map(|union| union.branches);
        if let Some(union) = unions.find(|union| !union.iter().any(|it| self.nodes.contains(it))) {
            if let Some(left) = self.unions_left.filter(|left| left.get() > 0) {
                left.set(left.get() - 1);
                return self.branches(union, kinds);
            }
            kinds = summary.kinds;
            if kinds == Kinds::ALL {
                return ANOTHER_FORM.to_owned();
            }
        }
        let types = self.types(summary, kinds);
        match self.parts().find_map(|node| node.not).filter(|_| self.depth > 0) {
            Some(negated) => format!("{types}, but not {}", self.inner(&[negated])),
            None => types,
        }
    }

    fn values(&self, kinds: Kinds) -> Option<String> {
        let mut lists = self.parts().filter_map(|node| node.values.as_ref());
        let first = lists.next()?.iter().filter(|value| kinds.overlaps(Kinds::of(value)));
        let others = lists.map(|list| list.iter().map(Identity::of).collect_set()).collect_vec();
        let mut steps = Steps::new();
        let passes = |value: &&Json| {
            others.iter().all(|list| list.contains(&Identity::of(value)))
                && !breaks_bounds(self.graph, self.nodes, value, &mut steps)
        };
        Some(one_of(first.filter(passes).map(Literal).collect_vec(), NO_VALUE))
    }

    fn branches(&self, union: &[NodeId], kinds: Kinds) -> String {
        let (mut forms, mut size) = (Vec::new(), 0);
        for &branch in union.iter().filter(|&&branch| self.graph.could_be(branch, kinds)).take(64) {
            if size > 600 {
                forms.push(ANOTHER_FORM.to_owned());
                break;
            }
            let form = Wanted { nodes: &[self.nodes, &[branch]].concat(), ..*self }.to_string();
            size += form.len();
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        let is_long = forms.iter().any(|form| form.contains(',') || form.contains(" or "));
        either(&forms, if is_long { "; or " } else { " or " })
    }

    fn types(&self, summary: &Summary<'_>, mut kinds: Kinds) -> String {
        let mut constraints = summary.constraints();
        constraints.truncate(MAX_PARTS);
        if kinds == Kinds::ALL {
            kinds = constrained_kinds(summary, &constraints);
            if kinds == Kinds::NONE {
                return ANY_VALUE.to_owned();
            }
        }
        let number = |noun: &str| {
            let own = constraints.iter().copied().filter(|it| it.kinds() == Kinds::NUMBER);
            Phrase::list(own, quote)
                .iter()
                .fold(noun.to_owned(), |text, it| text + " " + &it.after_noun())
        };
        let form = |name: &str| match name {
            "string" => string(summary),
            "number" => number("a number"),
            "integer" => number("an integer"),
            "array" => self.array(summary),
            "object" => self.object(summary),
            "boolean" => "a boolean".to_owned(),
            _ => name.to_owned(),
        };
        either(&kinds.names().map(form).collect_vec(), " or ")
    }

    fn array(&self, summary: &Summary<'_>) -> String {
        let arrays = &summary.arrays;
        let text = match arrays.unique {
            true if arrays.count == Span::default() => "an array of distinct items".to_owned(),
            true => sized("an array", arrays.count, "distinct item"),
            false => sized("an array", arrays.count, "item"),
        };
        match self.parts().find(|node| !node.prefix_items.is_empty()) {
            _ if self.depth == 0 => text,
            Some(tuple) => {
                let items =
                    tuple.prefix_items.iter().map(|it| self.inner(std::slice::from_ref(it)));
                let mut list = String::new();
                let _ = write_list(&mut list, items, ", ");
                format!("{text} [{list}]")
            }
            None if arrays.rest.is_empty() => text,
            None => format!("{text} (each {})", self.inner(&arrays.rest)),
        }
    }

    fn object(&self, summary: &Summary<'_>) -> String {
        let mut text = sized("an object", summary.objects.count, "key");
        let tag = |key: &str| {
            let children = self.nodes.iter().filter_map(|&id| self.graph.property(id, key));
            let mut lists = children.filter_map(|child| self.graph[child].values.as_deref());
            lists.find(|values| values.len() == 1)?.first()
        };
        let mut named = self
            .graph
            .declared(self.nodes)
            .filter(|key| tag(key).is_some())
            .take(MAX_KEYS)
            .collect_vec();
        for node in self.parts() {
            named.push_all(
                node.required.iter().map(|key| key.as_str()).take(MAX_KEYS - named.len()),
            );
        }
        let mut keys = Vec::new();
        for key in named {
            if !keys.contains(&key) {
                text += &format!("{}{}", if keys.is_empty() { " with " } else { ", " }, Name(key));
                text.extend(tag(key).map(|value| format!(" = {}", Literal(value))));
                keys.push(key);
            }
        }
        text
    }
}

fn either(forms: &[String], separator: &str) -> String {
    if forms.is_empty() { NO_VALUE.to_owned() } else { forms.join(separator) }
}

fn quote(pattern: &str) -> String {
    format!("`{}`", Escaped(pattern, 300))
}

/// `noun`, with ` of 1 to 5 items` or the like if there are bounds.
fn sized(noun: &str, span: Span, unit: &str) -> String {
    let count = Phrase::count(Some(span.min).filter(|&min| min > 0), span.max, unit);
    if span == Span::default() { noun.to_owned() } else { format!("{noun} {}", count.after_noun()) }
}

fn string(summary: &Summary<'_>) -> String {
    let mut text = sized("a string", summary.strings.length, "character");
    if let Some(format) = summary.strings.formats.first() {
        let phrase = Phrase::format(format.name()).after_noun();
        text += &format!(" {phrase} (such as {})", Quoted(format.example()));
    }
    for (position, pattern) in summary.strings.patterns.iter().take(MAX_PARTS).enumerate() {
        let phrase = Constraint::Pattern(pattern).phrase(quote);
        let words =
            if position == 0 { phrase.after_noun() } else { format!("and {}", phrase.rest) };
        text += &format!(" {words}");
    }
    text
}

/// The types that the keywords speak of.
fn constrained_kinds(summary: &Summary<'_>, constraints: &[Constraint<'_>]) -> Kinds {
    let Summary { arrays, objects, .. } = summary;
    let mut kinds = constraints.iter().fold(Kinds::NONE, |all, it| all | it.kinds());
    if arrays.prefix > 0 || !arrays.rest.is_empty() {
        kinds = kinds | Kinds::ARRAY;
    }
    if objects.required.len() + objects.properties.len() > 0 {
        kinds = kinds | Kinds::OBJECT;
    }
    kinds
}

impl Display for Wanted<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text())
    }
}

impl<'a> Wanted<'a> {
    #[inline]
    pub fn text(&self) -> Cow<'a, str> {
        match (self.nodes, self.depth) {
            // The words for a single node are kept: a model tends to make the same mistake again.
            (&[only], DEPTH) => {
                Cow::Borrowed(self.graph.info(only).wording.get_or_init(|| self.words().into()))
            }
            _ => self.words().into(),
        }
    }
}

/// One of `choices`, or `none` if there are none.
pub(super) fn one_of(choices: Vec<impl Display>, none: &str) -> String {
    let mut text = String::with_capacity(128);
    text.push_str(if choices.len() > 1 { "one of " } else { "" });
    let _ = write_list(&mut text, choices.iter(), ", ");
    if choices.is_empty() { none.to_owned() } else { text }
}

/// A value of the schema's.
pub(super) struct Literal<'a>(pub &'a Json);

impl Display for Literal<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Json::String(text) => Quoted(text).fmt(out),
            other => Escaped(&other.to_string(), 200).fmt(out),
        }
    }
}
