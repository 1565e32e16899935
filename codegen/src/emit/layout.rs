//! Prints the code, with the blank lines between items that a person would leave. They go into the
//! tree, as empty items: printed text holds users' literals, and is never edited.

use proc_macro2::TokenStream;
use syn::{ImplItem, Item, TraitItem};

pub(super) fn print(code: TokenStream) -> Result<String, String> {
    let mut file: syn::File = syn::parse2(code).map_err(|error| error.to_string())?;
    space_items(&mut file.items);
    Ok(prettyplease::unparse(&file))
}

fn space_items(items: &mut Vec<Item>) {
    for item in items.iter_mut() {
        match item {
            Item::Mod(module) => {
                module.content.iter_mut().for_each(|(_, items)| space_items(items))
            }
            Item::Impl(block) => space(&mut block.items, ImplItem::Verbatim, |_, _| false),
            Item::Trait(block) => space(&mut block.items, TraitItem::Verbatim, |_, _| false),
            _ => {}
        }
    }
    space(items, Item::Verbatim, |before, after| {
        matches!((before, after), (Item::Use(_), Item::Use(_)) | (Item::Macro(_), Item::Macro(_)))
    });
}

fn space<T>(items: &mut Vec<T>, blank: fn(TokenStream) -> T, belong_together: fn(&T, &T) -> bool) {
    for item in std::mem::take(items) {
        if items.last().is_some_and(|before| !belong_together(before, &item)) {
            items.push(blank(TokenStream::new()));
        }
        items.push(item);
    }
}
