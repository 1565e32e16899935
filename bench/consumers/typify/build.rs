//! Plain typify: a module of serde types for each tool, and a `match` that parses a call into them.

use std::path::Path;
use std::{env, fs};

use quote::{format_ident, quote};
use schemars::schema::RootSchema;
use serde_json::Value;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=schemas");
    let tools: Vec<Value> = serde_json::from_str(&fs::read_to_string("schemas/tools.json")?)?;
    let (mut modules, mut variants, mut arms) = (Vec::new(), Vec::new(), Vec::new());
    for (index, tool) in tools.iter().enumerate() {
        let name = tool["name"].as_str().unwrap_or_default();
        let Ok(Some(types)) = std::panic::catch_unwind(|| types(&tool["inputSchema"])) else {
            println!("cargo::warning=typify fails on {name}, so it is spared that tool");
            continue;
        };
        let (module, variant) = (format_ident!("tool{index}"), format_ident!("Tool{index}"));
        modules.push(quote!(pub mod #module { #types }));
        variants.push(quote!(#variant(#module::Args)));
        arms.push(quote!(#name => ::serde_json::from_str(text).map(Call::#variant)));
    }
    let parse = quote! {
        pub enum Call { #(#variants),* }
        pub fn parse(name: &str, text: &str) -> Option<::serde_json::Result<Call>> {
            Some(match name { #(#arms,)* _ => return None })
        }
    };
    let out_dir = env::var("OUT_DIR")?;
    for (file, code) in [("types.rs", quote!(#(#modules)*)), ("parse.rs", parse)] {
        fs::write(Path::new(&out_dir).join(file), prettyplease::unparse(&syn::parse2(code)?))?;
    }
    Ok(())
}

fn types(schema: &Value) -> Option<proc_macro2::TokenStream> {
    let mut schema = schema.clone();
    schema["title"] = "Args".into();
    let mut space = typify::TypeSpace::default();
    space.add_root_schema(serde_json::from_value::<RootSchema>(schema).ok()?).ok()?;
    Some(space.to_stream())
}
