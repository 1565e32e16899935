//! A module's patterns, compiled. Its decoders and its rules share them.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use toolcast_core::schema::Pattern;

use super::text::string;
use crate::name::SHARED_MODULE;

pub(super) struct Patterns<'t> {
    /// Sorted by source.
    pub all: &'t [Pattern],
    /// Whether the shared module holds them.
    pub is_borrowed: bool,
}

impl Patterns<'_> {
    /// The static, and the call that hands it to the rules, if there is any pattern.
    pub fn declare(&self) -> (TokenStream, TokenStream) {
        if self.all.is_empty() || self.is_borrowed {
            return Default::default();
        }
        let each = self.all.iter().map(|pattern| {
            let (engine, stored) = pattern.to_stored().expect("lowering has compiled it");
            let (engine, source) = (format_ident!("{engine}"), string(pattern.source()));
            quote!(rt::Regex::#engine(#source, #stored))
        });
        let count = Literal::usize_unsuffixed(self.all.len());
        (
            quote!(pub(super) static PATTERNS: [rt::Regex; #count] = [#(#each),*];),
            quote!(.with_patterns(&PATTERNS)),
        )
    }

    /// The pattern with this source, as an expression.
    pub fn get(&self, source: &str) -> TokenStream {
        let at = self.all.binary_search_by_key(&source, |pattern| pattern.source());
        let at = Literal::usize_unsuffixed(at.expect("the rules have each type's nodes"));
        let shared = format_ident!("{SHARED_MODULE}");
        let module = self.is_borrowed.then(|| quote!(super::#shared::));
        quote!(#module PATTERNS[#at])
    }
}
