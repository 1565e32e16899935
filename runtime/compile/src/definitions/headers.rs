//! `x-mcp-header`, which copies an argument into an HTTP header. A client drops a tool that has it
//! anywhere but on a string, integer or boolean that only `properties` lead to.

use std::collections::HashSet;

use super::rewrite::HEADER;
use crate::json::quote::{Place, Quoted};
use crate::json::{Json, push_key};
use crate::schema::{Annotated, Mode, Node, reach};
use crate::slim::{Collect, PushAll};

struct Header<'s> {
    path: Vec<&'s str>,
    name: &'s str,
    kind: &'s str,
}

/// Puts the headers of `original` back in `rewritten`. If there are any, gives it as it was before.
#[inline]
pub(super) fn restore(original: &Annotated, rewritten: &mut Json) -> Result<Option<Json>, String> {
    let headers = find(original)?;
    let before = (!headers.is_empty()).then(|| rewritten.clone());
    for Header { path, name, kind } in headers {
        let property =
            path.iter().try_fold(&mut *rewritten, |it, key| member(member(it, "properties")?, key));
        let Some(Json::Object(members)) = property else {
            return Err(format!(
                "the header {} is on a member that no call can have",
                Quoted(name)
            ));
        };
        members.retain(|(key, _)| key != "type");
        members.insert(0, ("type".into(), kind.into()));
        members.push((HEADER.into(), name.into()));
    }
    Ok(before)
}

#[inline]
fn member<'j>(object: &'j mut Json, key: &str) -> Option<&'j mut Json> {
    let Json::Object(members) = object else { return None };
    members.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
}

#[inline]
fn find(schema: &Annotated) -> Result<Vec<Header<'_>>, String> {
    let (graph, root) = (&*schema.graph, schema.root);
    let (mut headers, mut names) = (Vec::new(), HashSet::new());
    if graph.ids().all(|id| graph.notes(id).get(HEADER).is_none()) {
        return Ok(headers);
    }
    // Each node with the properties that lead to it, and the nodes that other keywords lead to.
    let (mut pending, mut others) = (vec![(root, Vec::new())], Vec::new());
    while let Some((id, path)) = pending.pop() {
        if let Some(name) = graph.notes(id).get(HEADER) {
            let header = read(&graph[id], name, path.clone())?;
            if !names.insert(header.name.to_ascii_lowercase()) {
                return Err(format!("the header {} is on two members", Quoted(header.name)));
            }
            headers.push(header);
        }
        let properties = &graph[id].properties;
        pending.push_all(
            properties.iter().map(|(key, it)| (*it, [&path[..], &[key.as_str()]].concat())),
        );
        others.extend(Node { properties: Vec::new(), ..graph[id].clone() }.subschemas());
    }
    for id in reach(&others, &|id| if id == root { Vec::new() } else { graph[id].subschemas() }) {
        graph.notes(id).get(HEADER).map(|name| read(&graph[id], name, Vec::new())).transpose()?;
    }
    Ok(headers)
}

#[inline]
fn read<'s>(node: &Node, name: &'s Json, path: Vec<&'s str>) -> Result<Header<'s>, String> {
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    let name = name.as_str().filter(|name| !name.is_empty() && name.bytes().all(is_token));
    let name = name.ok_or_else(|| format!("an `{HEADER}` must be the name of an HTTP header"))?;
    if path.is_empty() {
        return Err(format!(
            "`{HEADER}` {} must be on a property that only `properties` lead to, and not under \
             `$defs`, a union or an array",
            Quoted(name)
        ));
    }
    match node.own_kinds(Mode::Strict).names().collect_vec()[..] {
        [kind @ ("string" | "integer" | "boolean")] => Ok(Header { path, name, kind }),
        _ => {
            let mut pointer = String::new();
            path.iter().for_each(|key| push_key(&mut pointer, key));
            Err(format!(
                "`{HEADER}` on {} needs the one `type` string, integer or boolean",
                Place(&pointer)
            ))
        }
    }
}
