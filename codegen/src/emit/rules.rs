//! A module's rules, and its compiled patterns, which its decoders and its rules share.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use toolcast_core::schema::NodeId;

use super::contents::{Contents, Entry};
use super::text::string;
use crate::name::SHARED_MODULE;
use crate::rules::Table;
use crate::shape::types::Named;

/// The name of the static that has all of `table`. `RULES` is always what decoders ask.
pub(super) fn all_rules(table: &Table) -> TokenStream {
    if table.asked.is_some() { quote!(ALL_RULES) } else { quote!(RULES) }
}

/// The statics for the rules and `PATTERNS`. A module that re-exports types finds them in the shared one.
pub(super) fn rules(contents: &Contents<'_>, visibility: &TokenStream) -> TokenStream {
    let Contents { table, declared, borrowed, .. } = contents;
    let (shared, all) = (format_ident!("{SHARED_MODULE}"), all_rules(table));
    if !borrowed.is_empty() {
        let asks = |entry: &Entry<'_>| {
            entry.named().checked.is_some() || !entry.named().asked_nodes().is_empty()
        };
        let asked = table.asked.is_some() && declared.iter().any(asks);
        let asked = asked.then(|| quote!(use super::#shared::RULES;));
        return quote!(use super::#shared::#all; #asked);
    }
    let declare = |name: &TokenStream, table: &Table| {
        let nodes = string(&table.nodes);
        let patterns = (!table.patterns.is_empty()).then(|| quote!(.with_patterns(&PATTERNS)));
        quote!(#visibility static #name: rt::Rules = rt::Rules::new(#nodes)#patterns;)
    };
    let mut rules = declare(&all, table);
    rules.extend(table.asked.as_ref().map(|asked| declare(&quote!(RULES), asked)));
    if table.patterns.is_empty() {
        return rules;
    }
    let each = table.patterns.iter().map(|pattern| {
        let (engine, stored) = pattern.to_stored().expect("lowering has compiled it");
        let (engine, source) = (format_ident!("{engine}"), string(pattern.source()));
        quote!(rt::Regex::#engine(#source, #stored))
    });
    let count = Literal::usize_unsuffixed(table.patterns.len());
    quote!(#rules pub(super) static PATTERNS: [rt::Regex; #count] = [#(#each),*];)
}

/// The rules that describe a type, and its nodes there.
pub(super) fn describing(table: &Table, named: &Named) -> TokenStream {
    let (rules, nodes) = match named.checked {
        Some(_) => (quote!(RULES), nodes(table, &named.nodes)),
        None => (all_rules(table), ids(table, &named.nodes)),
    };
    quote!(#rules, #nodes)
}

/// Some nodes that a decoder asks about, as an array of their ids in `RULES`.
pub(super) fn nodes(table: &Table, nodes: &[NodeId]) -> TokenStream {
    ids(table.asked.as_deref().unwrap_or(table), nodes)
}

fn ids(table: &Table, nodes: &[NodeId]) -> TokenStream {
    let ids = nodes.iter().map(|id| Literal::u32_unsuffixed(table.ids[id]));
    quote!([#(#ids),*])
}

/// The call that tells a stored schema its root, unless that is the first node.
pub(super) fn at_root(table: &Table, root: NodeId) -> Option<TokenStream> {
    let id = Literal::u32_unsuffixed(table.ids[&root]);
    (table.ids[&root] > 0).then(|| quote!(.at(#id)))
}

/// The pattern with this source, as an expression.
pub(super) fn pattern(
    Contents { table, borrowed, .. }: &Contents<'_>,
    source: &str,
) -> TokenStream {
    let at = table.patterns.binary_search_by_key(&source, |pattern| pattern.source());
    let at = Literal::usize_unsuffixed(at.expect("the rules have each type's nodes"));
    let shared = format_ident!("{SHARED_MODULE}");
    let module = (!borrowed.is_empty()).then(|| quote!(super::#shared::));
    quote!(#module PATTERNS[#at])
}
