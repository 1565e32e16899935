//! What a set of nodes accepts, in words. It names every constraint on the value itself, so that
//! mending one does not break the next.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

use crate::json::quote::{Escaped, Name, Quoted, write_list};
use crate::json::{Identity, Json, Kinds, Number};
use crate::schema::{Graph, Mode, Node, NodeId};

/// What is said of nodes that have no constraint to put in words.
pub(super) const ANY_VALUE: &str = "any value";

const DEPTH: u8 = 3;
/// The most unions that one wording spells out, however they nest.
const MAX_UNIONS: u8 = 48;
const ANOTHER_FORM: &str = "another form";
/// The most schemas on one value that are put into words.
const MAX_PARTS: usize = 256;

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

/// What is wanted, with the schema's own description of it, if there is one.
pub(super) struct Described<'a>(pub Wanted<'a>, pub Option<String>);

/// What node `id` accepts, as a fault would put it.
pub fn in_words(graph: &Graph, id: NodeId) -> String {
    Wanted::new(graph, &[id]).to_string()
}

/// One of some values of the schema's.
pub(super) struct OneOf<'a>(pub Vec<&'a Json>);

struct Literal<'a>(&'a Json);

impl<'a> Wanted<'a> {
    pub fn new(graph: &'a Graph, nodes: &'a [NodeId]) -> Self {
        Self { graph, nodes, depth: DEPTH, unions_left: None }
    }

    /// The words for a single node, which are kept: a model tends to make the same mistake again.
    pub fn remembered(&self) -> Option<&'a str> {
        let (&[only], DEPTH) = (self.nodes, self.depth) else { return None };
        let digest = self.graph.digest(only);
        Some(digest.wording.get_or_init(|| Afresh(*self).to_string()))
    }

    fn inner<'b>(&'b self, nodes: &'b [NodeId]) -> Wanted<'b> {
        Wanted { nodes, depth: self.depth.saturating_sub(1), ..*self }
    }

    fn parts(&self) -> impl Iterator<Item = &'a Node> + Clone {
        self.graph.each(self.nodes)
    }

    /// Every `allOf` member of `nodes` must be in `nodes`.
    fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut kinds =
            self.parts().fold(Kinds::ALL, |kinds, node| kinds & node.own_kinds(Mode::Strict));
        if let Some(values) = self.values(kinds) {
            return values.fmt(out);
        }
        let unions = self.parts().flat_map(|node| [&node.any_of, &node.one_of]);
        let mut open =
            unions.filter(|union| !union.iter().any(|branch| self.nodes.contains(branch)));
        if let Some(union) = open.find(|union| !union.is_empty()) {
            if let Some(left) = self.unions_left.filter(|left| left.get() > 0) {
                left.set(left.get() - 1);
                return self.write_branches(union, kinds, out);
            }
            kinds = self.graph.passing_kinds(self.nodes);
            if kinds == Kinds::ALL {
                return out.write_str(ANOTHER_FORM);
            }
        }
        self.write_kinds(kinds, out)?;
        match self.parts().find_map(|node| node.not).filter(|_| self.depth > 0) {
            Some(negated) => write!(out, ", but not {}", self.inner(&[negated])),
            None => Ok(()),
        }
    }

    fn values(&self, kinds: Kinds) -> Option<OneOf<'a>> {
        let mut lists = self.parts().filter_map(|node| node.values.as_ref());
        let first = lists.next()?.iter().filter(|value| kinds.overlaps(Kinds::of(value)));
        let others: Vec<HashSet<_>> =
            lists.map(|list| list.iter().map(Identity::of).collect()).collect();
        Some(OneOf(
            first
                .filter(|value| others.iter().all(|list| list.contains(&Identity::of(value))))
                .collect(),
        ))
    }

    fn write_branches(
        &self,
        union: &[NodeId],
        kinds: Kinds,
        out: &mut Formatter<'_>,
    ) -> fmt::Result {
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
        if forms.is_empty() {
            return out.write_str("no value");
        }
        let is_long = forms.iter().any(|form| form.contains(',') || form.contains(" or "));
        out.write_str(&forms.join(if is_long { "; or " } else { " or " }))
    }

    fn write_kinds(&self, mut kinds: Kinds, out: &mut Formatter<'_>) -> fmt::Result {
        if kinds == Kinds::ALL {
            kinds = self.parts().fold(Kinds::NONE, |kinds, node| kinds | constrained_kinds(node));
            if kinds == Kinds::NONE {
                return out.write_str(ANY_VALUE);
            }
        }
        if kinds.names().next().is_none() {
            return out.write_str("no value");
        }
        for (position, name) in kinds.names().enumerate() {
            if position > 0 {
                out.write_str(" or ")?;
            }
            match name {
                "string" => self.write_string(out)?,
                "number" => self.write_number("a number", out)?,
                "integer" => self.write_number("an integer", out)?,
                "array" => self.write_array(out)?,
                "object" => self.write_object(out)?,
                "boolean" => out.write_str("a boolean")?,
                _ => out.write_str(name)?,
            }
        }
        Ok(())
    }

    /// Writes ` of 1 to 5 items` or the like, if there are bounds, and says whether there are.
    fn write_size(
        &self,
        bounds: fn(&Node) -> (Option<u64>, Option<u64>),
        noun: &str,
        out: &mut Formatter<'_>,
    ) -> Result<bool, fmt::Error> {
        let min = self.parts().filter_map(|node| bounds(node).0).max().filter(|&min| min > 0);
        let max = self.parts().filter_map(|node| bounds(node).1).min();
        let bounded = min.or(max).is_some();
        if bounded {
            write!(out, " of {}", Amount { min, max, noun })?;
        }
        Ok(bounded)
    }

    fn write_string(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str("a string")?;
        self.write_size(|node| (node.min_length, node.max_length), "character", out)?;
        if let Some(format) = self.parts().find_map(|node| node.format) {
            write!(out, " in {} format (such as {})", format.name(), Quoted(format.example()))?;
        }
        for (position, pattern) in self.parts().filter_map(|node| node.pattern.as_ref()).enumerate()
        {
            let lead = if position == 0 { "that matches" } else { "and" };
            write!(out, " {lead} `{}`", Escaped(pattern.source(), 300))?;
        }
        Ok(())
    }

    fn write_number(&self, noun: &str, out: &mut Formatter<'_>) -> fmt::Result {
        // A bound, and whether it is exclusive.
        type Bound<'n> = (&'n Number, bool);
        let bounds = |pick: fn(&Node) -> [&Option<Number>; 2]| {
            let pairs =
                self.parts().flat_map(move |node| pick(node).into_iter().zip([false, true]));
            pairs.filter_map(|(bound, exclusive)| Some((bound.as_ref()?, exclusive)))
        };
        let order = |a: &Bound<'_>, b: &Bound<'_>| a.0.numeral().compare(b.0.numeral());
        let low = bounds(|node| [&node.minimum, &node.exclusive_minimum])
            .max_by(|a, b| order(a, b).then(a.1.cmp(&b.1)));
        let high = bounds(|node| [&node.maximum, &node.exclusive_maximum])
            .min_by(|a, b| order(a, b).then(b.1.cmp(&a.1)));
        out.write_str(noun)?;
        if let (Some((low, false)), Some((high, false))) = (low, high) {
            write!(out, " from {} to {}", low.as_str(), high.as_str())?;
        } else {
            if let Some((low, exclusive)) = low {
                write!(
                    out,
                    " {} {}",
                    if exclusive { "above" } else { "of at least" },
                    low.as_str()
                )?;
            }
            if let Some((high, exclusive)) = high {
                let lead = match (low.is_some(), exclusive) {
                    (true, true) => "and below",
                    (true, false) => "and at most",
                    (false, true) => "below",
                    (false, false) => "of at most",
                };
                write!(out, " {lead} {}", high.as_str())?;
            }
        }
        let mut steps = self.parts().filter_map(|node| node.multiple_of.as_ref());
        steps.try_for_each(|step| write!(out, " that is a multiple of {}", step.as_str()))
    }

    fn write_array(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str("an array")?;
        let unique = self.parts().any(|node| node.unique_items);
        let noun = if unique { "distinct item" } else { "item" };
        if !self.write_size(|node| (node.min_items, node.max_items), noun, out)? && unique {
            out.write_str(" of distinct items")?;
        }
        if self.depth == 0 {
            return Ok(());
        }
        if let Some(tuple) = self.parts().find(|node| !node.prefix_items.is_empty()) {
            let items =
                tuple.prefix_items.iter().map(|item| self.inner(std::slice::from_ref(item)));
            let mut list = String::new();
            write_list(&mut list, items, ", ")?;
            return write!(out, " [{list}]");
        }
        let items: Vec<_> = self.parts().filter_map(|node| node.items).collect();
        if items.is_empty() { Ok(()) } else { write!(out, " (each {})", self.inner(&items)) }
    }

    fn write_object(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str("an object")?;
        self.write_size(|node| (node.min_properties, node.max_properties), "key", out)?;
        let tag = |key: &str| {
            let mut children = self
                .nodes
                .iter()
                .filter_map(|&id| Some(&self.graph[self.graph.property(id, key)?]));
            children.find_map(|child| {
                child.values.as_deref().filter(|values| values.len() == 1)?.first()
            })
        };
        let tags = self.graph.declared(self.nodes).filter(|key| tag(key).is_some());
        let required = self.parts().flat_map(|node| &node.required).map(String::as_str);
        let mut keys = Vec::new();
        for key in tags.chain(required).take(24) {
            if !keys.contains(&key) {
                out.write_str(if keys.is_empty() { " with " } else { ", " })?;
                Name(key).fmt(out)?;
                tag(key).map_or(Ok(()), |value| write!(out, " = {}", Literal(value)))?;
                keys.push(key);
            }
        }
        Ok(())
    }
}

/// The types that the keywords of `node` speak of.
fn constrained_kinds(node: &Node) -> Kinds {
    let bounds = [&node.minimum, &node.maximum, &node.exclusive_minimum, &node.exclusive_maximum];
    let string = node.min_length.or(node.max_length).is_some()
        || node.pattern.is_some()
        || node.format.is_some();
    let number = bounds.iter().any(|bound| bound.is_some()) || node.multiple_of.is_some();
    let array = node.min_items.or(node.max_items).is_some()
        || node.items.is_some()
        || node.unique_items
        || !node.prefix_items.is_empty();
    let object = node.min_properties.or(node.max_properties).is_some()
        || !(node.required.is_empty() && node.properties.is_empty());
    [
        (string, Kinds::STRING),
        (number, Kinds::NUMBER),
        (array, Kinds::ARRAY),
        (object, Kinds::OBJECT),
    ]
    .into_iter()
    .fold(Kinds::NONE, |kinds, (spoken, kind)| if spoken { kinds | kind } else { kinds })
}

impl Display for Wanted<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self.remembered() {
            Some(wording) => out.write_str(wording),
            None => self.write_with_conjuncts(out),
        }
    }
}

impl Display for Described<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)?;
        let words = self.1.as_deref();
        words.map_or(Ok(()), |words| write!(out, " (described as: {})", Escaped(words, 400)))
    }
}

/// The same words, worked out anew.
struct Afresh<'a>(Wanted<'a>);

impl Display for Afresh<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0.write_with_conjuncts(out)
    }
}

impl Wanted<'_> {
    fn write_with_conjuncts(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let all = Cell::new(MAX_UNIONS);
        let this = Wanted { unions_left: self.unions_left.or(Some(&all)), ..*self };
        if self.parts().all(|node| node.all_of.is_empty()) {
            return this.write(out);
        }
        let nodes = self.graph.atoms(self.nodes);
        Wanted { nodes: &nodes[..nodes.len().min(MAX_PARTS)], ..this }.write(out)
    }
}

/// `1 to 5 items`, `at least 1 item` or the like.
pub(super) struct Amount<'a> {
    pub min: Option<u64>,
    pub max: Option<u64>,
    pub noun: &'a str,
}

impl Display for Amount<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => write!(out, "exactly {min}"),
            (Some(min), Some(max)) => write!(out, "{min} to {max}"),
            (None, Some(max)) => write!(out, "at most {max}"),
            (min, None) => write!(out, "at least {}", min.unwrap_or(0)),
        }?;
        write!(out, " {}{}", self.noun, if self.max.or(self.min) == Some(1) { "" } else { "s" })
    }
}

impl Display for OneOf<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self.0[..] {
            [] => out.write_str("no value"),
            [only] => Literal(only).fmt(out),
            _ => {
                let mut list = String::with_capacity(128);
                write_list(&mut list, self.0.iter().map(|value| Literal(value)), ", ")?;
                write!(out, "one of {list}")
            }
        }
    }
}

impl Display for Literal<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Json::String(text) => Quoted(text).fmt(out),
            other => Escaped(&other.to_string(), 200).fmt(out),
        }
    }
}
