//! `x-mcp-header`, which copies an argument into an HTTP header. A client drops a tool that has it
//! anywhere but on a string, integer or boolean that only `properties` lead to.

use std::collections::HashSet;

use crate::definitions::rewrite::{subschemas, subschemas_mut};
use crate::json::quote::{Place, Quoted};
use crate::json::{Json, push_key};

const KEYWORD: &str = "x-mcp-header";

struct Header<'s> {
    path: Vec<&'s str>,
    name: &'s str,
    kind: &'s str,
}

/// `rewritten`, with the headers of `original` where they were and nowhere else.
pub(super) fn restore(original: &Json, mut rewritten: Json) -> Result<Json, String> {
    let headers = find(original)?;
    let mut pending = if headers.is_empty() { Vec::new() } else { vec![&mut rewritten] };
    while let Some(schema) = pending.pop() {
        if let Json::Object(members) = schema {
            members.retain(|(key, _)| key != KEYWORD);
        }
        pending.extend(subschemas_mut(schema));
    }
    for Header { path, name, kind } in headers {
        let property =
            path.iter().try_fold(&mut rewritten, |it, key| member(member(it, "properties")?, key));
        let Some(Json::Object(members)) = property else {
            return Err(format!(
                "the header {} is on a member that no call can have",
                Quoted(name)
            ));
        };
        members.retain(|(key, _)| key != "type");
        members.insert(0, ("type".into(), kind.into()));
        members.push((KEYWORD.into(), name.into()));
    }
    Ok(rewritten)
}

fn member<'j>(object: &'j mut Json, key: &str) -> Option<&'j mut Json> {
    let Json::Object(members) = object else { return None };
    members.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
}

fn find(root: &Json) -> Result<Vec<Header<'_>>, String> {
    let (mut headers, mut names) = (Vec::new(), HashSet::new());
    // Each schema, with the properties that lead to it if nothing else does.
    let mut pending = vec![(root, Some(Vec::new()))];
    while let Some((schema, path)) = pending.pop() {
        if let Some(name) = schema.get(KEYWORD) {
            let header = read(schema, name, path.clone())?;
            if !names.insert(header.name.to_ascii_lowercase()) {
                return Err(format!("the header {} is on two members", Quoted(header.name)));
            }
            headers.push(header);
        }
        let properties = schema.get("properties").and_then(Json::as_object).unwrap_or_default();
        let own: HashSet<*const Json> =
            properties.iter().map(|(_, it)| std::ptr::from_ref(it)).collect();
        let others =
            subschemas(schema).into_iter().filter(|it| !own.contains(&std::ptr::from_ref(it)));
        pending.extend(others.map(|inner| (inner, None)));
        for (key, inner) in properties {
            pending.push((inner, path.as_ref().map(|path| [path, &[key.as_str()][..]].concat())));
        }
    }
    Ok(headers)
}

fn read<'s>(
    schema: &'s Json,
    name: &'s Json,
    path: Option<Vec<&'s str>>,
) -> Result<Header<'s>, String> {
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    let name = name.as_str().filter(|name| !name.is_empty() && name.bytes().all(is_token));
    let name = name.ok_or_else(|| format!("an `{KEYWORD}` must be the name of an HTTP header"))?;
    let Some(path) = path.filter(|path| !path.is_empty()) else {
        return Err(format!(
            "`{KEYWORD}` {} must be on a property that only `properties` lead to, and not under \
             `$defs`, a union or an array",
            Quoted(name)
        ));
    };
    match schema.get("type").and_then(Json::as_str) {
        Some(kind @ ("string" | "integer" | "boolean")) => Ok(Header { path, name, kind }),
        _ => {
            let mut pointer = String::new();
            path.iter().for_each(|key| push_key(&mut pointer, key));
            Err(format!(
                "`{KEYWORD}` on {} needs the one `type` string, integer or boolean",
                Place(&pointer)
            ))
        }
    }
}
