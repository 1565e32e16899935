//! Writes the serde structs that one would write by hand for a schema, which check no constraint.
//!
//! A shape that such structs cannot hold becomes a `Value`.

use std::path::Path;
use std::{env, fs};

use serde_json::{Map, Value};

const DERIVE: &str = "#[derive(serde::Deserialize, serde::Serialize)]";
const ANY: &str = "serde_json::Value";
const MAP: &str = "serde_json::Map<String, serde_json::Value>";
const SKIP: &str = r#"#[serde(skip_serializing_if = "Option::is_none")]"#;
/// Past this many references in a row, a schema is taken to be recursive.
const MAX_REFERENCES: usize = 4;

/// For build scripts: writes `modules.rs`, with toolcast's code for `directory` as the module
/// `tools` and the serde structs as `plain`.
pub fn build(directory: impl AsRef<Path>) {
    let builder = toolcast_codegen::Builder::new(directory).handler_fallback();
    let Ok(generated) = builder.generate() else {
        // This reports the errors to Cargo.
        return builder.build();
    };
    // Numbered tools have identifiers that this script can know.
    let rename = |builder: toolcast_codegen::Builder, (index, tool)| {
        builder.rename_tool(tool, &format!("t{index}"))
    };
    generated.tools().enumerate().fold(builder, rename).build();

    let (mut modules, mut variants, mut arms) = (String::new(), String::new(), String::new());
    for (index, (spec, _)) in generated.specs().enumerate() {
        let root = serde_json::from_str(&toolcast_compile::exact::print(&spec.schema).to_string())
            .expect("a tool's schema is JSON");
        let mut module = Module { root: &root, items: Vec::new(), references: 0 };
        let args = module.type_of(&root);
        modules +=
            &format!("pub mod t{index} {{\npub type Args = {args};\n{}}}\n", module.items.concat());
        variants += &format!("T{index}(t{index}::Args),");
        arms += &format!(
            "{:?} => Self::T{index}(parser.parse::<t{index}::Args>(tool, text)?.into()),\n",
            spec.name
        );
    }
    let structs = format!(
        "impl ::harness::Structs for Call {{
            #[inline(never)]
            fn parse(parser: &mut impl ::harness::Parser, tool: &str, text: &str) -> Option<Self> {{
                Some(match tool {{ {arms} _ => return None }})
            }}
        }}"
    );
    let code = format!(
        "#[allow(clippy::useless_conversion)]
        mod tools {{ toolcast_runtime::include_tools!(); {structs} }}
        #[allow(clippy::useless_conversion, clippy::large_enum_variant)]
        mod plain {{
            {modules}
            #[derive(serde::Serialize)] #[serde(untagged)] pub enum Call {{ {variants} }}
            {structs}
        }}"
    );
    let out_dir = env::var_os("OUT_DIR").expect("a build script has OUT_DIR");
    fs::write(Path::new(&out_dir).join("modules.rs"), code).expect("OUT_DIR is writable");
}

/// The types of one tool.
struct Module<'a> {
    root: &'a Value,
    items: Vec<String>,
    references: usize,
}

impl Module<'_> {
    fn type_of(&mut self, schema: &Value) -> String {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.reference(reference);
        }
        if let Some(properties) = properties(schema) {
            let fields = self.fields(schema, properties, None);
            if schema["additionalProperties"] == false || schema["unevaluatedProperties"] == false {
                return self.declare("#[serde(deny_unknown_fields)] pub struct", &fields);
            }
            return self.declare("pub struct", &format!("{fields} #[serde(flatten)] rest: {MAP}"));
        }
        if let Some(branches) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
            return self.union(branches);
        }
        if let Some(words) = schema["enum"].as_array().filter(|it| it.iter().all(Value::is_string))
        {
            // Real schemas repeat words, and serde would warn of each.
            let words = words.iter().enumerate().filter(|(at, word)| !words[..*at].contains(word));
            let variants = words.map(|(index, word)| variant(word, index) + ",");
            return self.declare("pub enum", &variants.collect::<String>());
        }
        match schema["type"].as_str() {
            Some("string") => "String".into(),
            Some("integer") => "i64".into(),
            Some("number") => "f64".into(),
            Some("boolean") => "bool".into(),
            Some("array") => format!("Vec<{}>", self.type_of(&schema["items"])),
            Some("object") => MAP.into(),
            _ => ANY.into(),
        }
    }

    fn reference(&mut self, reference: &str) -> String {
        let target = self.root.pointer(reference.trim_start_matches('#'));
        let Some(target) = target.filter(|_| self.references < MAX_REFERENCES) else {
            return ANY.into();
        };
        self.references += 1;
        let name = self.type_of(target);
        self.references -= 1;
        name
    }

    fn union(&mut self, branches: &[Value]) -> String {
        let tagged_by = |key: &&String| branches.iter().all(|it| tag(it, key).is_some());
        let first = branches.first().and_then(properties);
        if let Some(key) = first.and_then(|first| first.keys().find(tagged_by)) {
            let mut variants = String::new();
            for (index, branch) in branches.iter().enumerate() {
                let (Some(tag), Some(members)) = (tag(branch, key), properties(branch)) else {
                    continue;
                };
                let fields = self.fields(branch, members, Some(key));
                variants += &format!("{} {{ {fields} }},", variant(tag, index));
            }
            return self.declare(&format!("#[serde(tag = {key:?})] pub enum"), &variants);
        }
        match branches {
            [only, null] | [null, only] if null["type"] == "null" => {
                format!("Option<{}>", self.type_of(only))
            }
            // Trying branches in turn is slow in serde, so the peers are spared it.
            [typed, open] if first.is_some() && properties(open).is_none() => self.type_of(typed),
            _ => ANY.into(),
        }
    }

    fn fields(
        &mut self,
        schema: &Value,
        members: &Map<String, Value>,
        tag: Option<&str>,
    ) -> String {
        let members = members.iter().filter(|(key, _)| Some(key.as_str()) != tag);
        let fields = members.enumerate().map(|(index, (key, member))| {
            let required =
                schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == key));
            let inner = self.type_of(member);
            let (skip, field) =
                if required { ("", inner) } else { (SKIP, format!("Option<{inner}>")) };
            format!("#[serde(rename = {key:?})] {skip} f{index}: {field},")
        });
        fields.collect()
    }

    fn declare(&mut self, head: &str, body: &str) -> String {
        let name = format!("Type{}", self.items.len());
        self.items.push(format!("{DERIVE} {head} {name} {{ {body} }}\n"));
        name
    }
}

fn properties(schema: &Value) -> Option<&Map<String, Value>> {
    schema["properties"].as_object().filter(|it| !it.is_empty())
}

fn tag<'a>(branch: &'a Value, key: &str) -> Option<&'a Value> {
    Some(&branch["properties"][key]["const"]).filter(|tag| tag.is_string())
}

fn variant(word: &Value, index: usize) -> String {
    format!("#[serde(rename = {:?})] V{index}", word.as_str().unwrap_or_default())
}
