//! A module's rules, and its compiled patterns, which its decoders and its rules share.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use toolcast_core::schema::NodeId;

use super::contents::Contents;
use super::text::string;
use crate::name::SHARED_MODULE;
use crate::rules::Table;

/// The statics `RULES` and `PATTERNS`. A module that re-exports types finds both in the shared one.
pub(super) fn rules(Contents { table, borrowed, .. }: &Contents<'_>) -> TokenStream {
    let shared = format_ident!("{SHARED_MODULE}");
    if !borrowed.is_empty() {
        return quote!(use super::#shared::RULES;);
    }
    let nodes = string(&table.nodes);
    let rules = quote!(static RULES: rt::Rules = rt::Rules::new(#nodes));
    if table.patterns.is_empty() {
        return quote!(#rules;);
    }
    let each = table.patterns.iter().map(|pattern| {
        let (engine, stored) = pattern.to_stored().expect("lowering has compiled it");
        let (engine, source) = (format_ident!("{engine}"), string(pattern.source()));
        quote!(rt::Regex::#engine(#source, #stored))
    });
    let count = Literal::usize_unsuffixed(table.patterns.len());
    quote! {
        #rules.with_patterns(&PATTERNS);
        pub(super) static PATTERNS: [rt::Regex; #count] = [#(#each),*];
    }
}

/// Some nodes of the toolset's graph, as an array of their ids in the rules.
pub(super) fn nodes(table: &Table, nodes: &[NodeId]) -> TokenStream {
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
