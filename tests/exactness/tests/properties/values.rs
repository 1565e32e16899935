//! Near-valid values: drawn from a schema, then mutated, then spelt in one of the ways that JSON allows.

use serde_json::{Value, json};

use super::oracle::{entries, finds, list};
use crate::random::{KEYS, Random, any_value};

const MAX_DEPTH: usize = 5;

/// Distinct values, of which as many as can be found up to half are valid.
pub fn near_valid(
    schema: &Value,
    random: &mut Random,
    count: usize,
    is_valid: &dyn Fn(&Value) -> bool,
) -> Vec<Value> {
    let (mut valid, mut invalid) = (Vec::<Value>::new(), Vec::new());
    for _ in 0..3 * count {
        let mut value = if valid.is_empty() || random.one_in(2) {
            draw(schema, vec![schema], random, 0)
        } else {
            random.pick(&valid)
        };
        if valid.contains(&value) || random.one_in(5) {
            mutate(&mut value, random);
        }
        let side = if is_valid(&value) { &mut valid } else { &mut invalid };
        if side.len() < count / 2 && !side.contains(&value) {
            side.push(value);
        }
        if valid.len() + invalid.len() == count {
            break;
        }
    }
    [valid, invalid].concat()
}

/// A value that tries to please all of `schemas`, and some of their branches.
fn draw<'s>(
    root: &'s Value,
    mut schemas: Vec<&'s Value>,
    random: &mut Random,
    depth: usize,
) -> Value {
    let mut next = 0;
    while let Some(&schema) = schemas.get(next) {
        // Repeats would multiply at each level of a recursive schema.
        if schemas[..next].iter().any(|earlier| std::ptr::eq(*earlier, schema)) {
            schemas.remove(next);
            continue;
        }
        next += 1;
        schemas.extend(schema["$ref"].as_str().and_then(|target| root.pointer(&target[1..])));
        schemas.extend(list(&schema["allOf"]));
        for branches in [list(&schema["anyOf"]), list(&schema["oneOf"])] {
            let picks = if branches.is_empty() { 0 } else { random.pick(&[1, 1, 2]) };
            schemas.extend((0..picks).map(|_| &branches[random.below(branches.len())]));
        }
        let sometimes =
            random.pick(&[&["if", "then"][..], &["if", "then"], &["else"], &["else", "not"]]);
        schemas.extend(sometimes.iter().filter_map(|keyword| schema.get(keyword)));
        schemas.extend(
            entries(&schema["dependentSchemas"])
                .map(|(_, inner)| inner)
                .filter(|_| random.one_in(2)),
        );
    }
    let all = |keyword: &str| -> Vec<&Value> {
        schemas.iter().filter_map(|schema| schema.get(keyword)).collect()
    };
    let listed: Vec<&Value> = all("enum").into_iter().flat_map(list).chain(all("const")).collect();
    if !listed.is_empty() && !random.one_in(8) {
        return random.pick(&listed).clone();
    }
    let mut kinds: Vec<&str> = all("type")
        .into_iter()
        .flat_map(|kind| list(kind).iter().chain([kind]))
        .filter_map(Value::as_str)
        .collect();
    kinds.extend(all("properties").iter().chain(&all("required")).map(|_| "object"));
    kinds.extend(all("items").iter().chain(&all("prefixItems")).map(|_| "array"));
    kinds.extend(all("nullable").iter().map(|_| "null"));
    if kinds.is_empty() || depth == MAX_DEPTH {
        return any_value(random, 2);
    }
    match random.pick(&kinds) {
        "object" => {
            let mut members = json!({});
            for key in KEYS {
                let required = all("required").into_iter().flat_map(list).any(|name| name == key);
                let declared =
                    all("properties").iter().any(|properties| properties.get(key).is_some());
                if required || random.one_in(if declared { 2 } else { 10 } + depth / 2) {
                    let inner = schemas.iter().flat_map(|schema| member(schema, key)).collect();
                    members[key] = draw(root, inner, random, depth + 1);
                }
            }
            members
        }
        "array" => (0..random.below(4))
            .map(|index| {
                let item = |schema: &&'s Value| {
                    let rest = ["items", "contains", "unevaluatedItems"]
                        .iter()
                        .find_map(|keyword| schema.get(keyword));
                    schema["prefixItems"].get(index).or(rest)
                };
                draw(root, schemas.iter().filter_map(item).collect(), random, depth + 1)
            })
            .collect(),
        "null" => Value::Null,
        "boolean" => random.one_in(2).into(),
        kind => loop {
            let value = any_value(random, 0);
            if if kind == "string" { value.is_string() } else { value.is_number() } {
                break value;
            }
        },
    }
}

fn member<'s>(schema: &'s Value, key: &str) -> Vec<&'s Value> {
    let patterned =
        entries(&schema["patternProperties"]).filter(|(pattern, _)| finds(pattern, key));
    let own: Vec<&Value> =
        patterned.map(|(_, inner)| inner).chain(schema["properties"].get(key)).collect();
    let rest = schema.get("additionalProperties").or(schema.get("unevaluatedProperties"));
    if own.is_empty() { rest.into_iter().collect() } else { own }
}

/// Adds, removes, repeats or replaces one thing.
fn mutate(value: &mut Value, random: &mut Random) {
    let action = random.below(8);
    match value {
        Value::Object(members) if action < 5 && !members.is_empty() => {
            let key = random.pick(&members.keys().cloned().collect::<Vec<_>>());
            if action == 0 {
                drop(members.remove(&key))
            } else {
                mutate(&mut members[&key], random)
            }
        }
        Value::Object(members) if action < 7 => {
            drop(members.insert(random.pick(&KEYS).to_owned(), any_value(random, 1)))
        }
        Value::Array(items) if action < 6 && !items.is_empty() => {
            let at = random.below(items.len());
            match action {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => mutate(&mut items[at], random),
            }
        }
        Value::Array(items) if action < 7 => items.push(any_value(random, 1)),
        _ => *value = any_value(random, 1),
    }
}

/// Members come in any order, with stray spaces, escapes, and integers written as floats.
pub fn spell(value: &Value, random: &mut Random) -> String {
    let odd = random.one_in(6);
    let text = match value {
        Value::Number(number) if odd => {
            format!("{number}{}", if number.is_f64() { "0" } else { random.pick(&[".0", "e0"]) })
        }
        Value::String(text) if odd => format!(
            "\"{}\"",
            text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect::<String>()
        ),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(|item| spell(item, random)).collect::<Vec<_>>().join(",")
        ),
        Value::Object(members) => {
            let mut spelt = Vec::new();
            for (key, member) in members {
                let text =
                    format!("{}:{}", spell(&key.as_str().into(), random), spell(member, random));
                spelt.insert(random.below(spelt.len() + 1), text);
            }
            format!("{{{}}}", spelt.join(","))
        }
        other => other.to_string(),
    };
    if random.one_in(10) { format!(" {text}\n") } else { text }
}
