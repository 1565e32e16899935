//! Finds what a `$ref` points at. It never leaves the documents.

use super::index::{Definition, Located, ResourceId};
use super::state::Lowerer;
use super::uri::{self, DIRECTORY};
use super::vocabulary::DEFINITIONS;
use crate::json::pointer_steps;
use crate::json::quote::Quoted;
use crate::json::suggest::misspelt;
use crate::schema::Problem;
use crate::slim::{self, Collect};

#[derive(Debug)]
pub(super) struct Target<'a> {
    pub site: Located<'a>,
    /// What the author calls it: a definition's key, an anchor or a file's stem.
    pub name: Option<String>,
}

/// How many names are compared for a hint.
const COMPARED: usize = 2000;
/// The most parts, between slashes, that a definition's name is taken to have.
const MAX_PARTS: usize = 16;

impl<'a> Lowerer<'a> {
    /// `from` is the site of the reference's own text.
    pub(super) fn resolve(
        &self,
        from: &Located<'a>,
        reference: &str,
    ) -> Result<Target<'a>, Problem> {
        self.spend(8 * reference.len());
        let dangling = |help: String| {
            Problem::error(&from.location, format!("{} points at nothing", Quoted(reference)))
                .help(help)
        };
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let resource = if address.is_empty() {
            from.resource
        } else {
            self.find(from, address).map_err(dangling)?
        };
        let resource = &self.index.resources[resource];
        let fragment = uri::decode_fragment(fragment);
        if fragment.is_empty() {
            let stem = address.rsplit(['/', ':']).next().and_then(|file| file.split('.').next());
            let name = stem.filter(|stem| !stem.is_empty()).map(str::to_owned);
            return Ok(Target { site: resource.root.clone(), name });
        }
        let Some(steps) = pointer_steps(&fragment) else {
            let help = || {
                format!("there is no anchor {}; a JSON pointer starts with `#/`", Quoted(&fragment))
            };
            let site = resource.anchors.get(&*fragment).ok_or_else(|| dangling(help()))?;
            return Ok(Target { site: site.clone(), name: Some(fragment.to_string()) });
        };
        let (holder, step) = match self.follow(resource.root.clone(), &steps) {
            Ok(site) => return Ok(Target { site, name: name_in(&steps, !address.is_empty()) }),
            Err(stuck) => stuck,
        };
        let mut found = self.by_definition(from, &resource.root, &steps);
        let [first, second, ..] = &found[..] else {
            return found.pop().ok_or_else(|| dangling(hint(&holder, step)));
        };
        let [first, second] = [first, second].map(|it| format!("#{}", it.site.location.pointer()));
        let (reference, first, second) = (Quoted(reference), Quoted(&first), Quoted(&second));
        let why = "it leads nowhere as written, and several definitions fit";
        let help = format!("write the whole pointer, such as {first} or {second}");
        Err(Problem::error(&from.location, format!("{reference} is ambiguous: {why}")).help(help))
    }

    /// The error is the last value that exists, and the step that it lacks.
    fn follow<'s>(
        &self,
        start: Located<'a>,
        steps: &'s [String],
    ) -> Result<Located<'a>, (Located<'a>, &'s str)> {
        steps.iter().try_fold(start, |site, step| match self.index.child(site.json, step) {
            Some(json) => Ok(self.index.step(&site, step, json)),
            None => Err((site, step.as_str())),
        })
    }

    /// What a pointer to a definition may mean if it leads nowhere as written: the name may hold a
    /// slash, or the definitions may have been pasted in further down. The nearest around `from` wins.
    fn by_definition(
        &self,
        from: &Located<'a>,
        root: &Located<'a>,
        steps: &[String],
    ) -> Vec<Target<'a>> {
        let [holder, rest @ ..] = steps else { return Vec::new() };
        if !self.is_strict() || !DEFINITIONS.contains(&holder.as_str()) {
            return Vec::new();
        }
        let (index, mut found) = (&self.index, Vec::new());
        for parts in 1..=rest.len().min(MAX_PARTS) {
            let name = rest[..parts].join("/");
            let named = index.definitions[root.location.document()].get(name.as_str());
            for Definition { site, owner } in named.into_iter().flatten() {
                self.spend(64 + 8 * (from.location.depth() + steps.len()) + name.len());
                if self.is_over_budget() {
                    return Vec::new();
                }
                if let Ok(site) = self.follow(index.relocated(site.clone()), &rest[parts..]) {
                    let nearness = from.location.is_within(owner).then(|| owner.depth());
                    let name = (parts == rest.len()).then(|| name.clone());
                    found.push((nearness, Target { site, name }));
                }
            }
        }
        let best = found.iter().map(|(nearness, _)| *nearness).max();
        found.retain(|(nearness, _)| Some(*nearness) == best);
        found.into_iter().map(|(_, target)| target).collect_vec()
    }

    /// An `$id` in the same document comes first, then a file, then an `$id` elsewhere. The error is a hint.
    fn find(&self, from: &Located<'a>, address: &str) -> Result<ResourceId, String> {
        let (index, document) = (&self.index, from.location.document());
        let uri = uri::join(&index.resources[from.resource].uri, address);
        let with_id =
            uri.as_ref().and_then(|uri| index.by_id.get(uri)).map_or(&[][..], Vec::as_slice);
        self.spend(with_id.len() + uri.map_or(0, |uri| uri.len()));
        let root = |id: &ResourceId| &index.resources[*id].root;
        let own = with_id.iter().find(|id| root(id).location.document() == document);
        let path = uri::join(&index.files[document], address);
        let file = path.as_ref().and_then(|path| index.by_file.get(path));
        if let Some(&found) = own.or(file) {
            return Ok(found);
        }
        if let [first, others @ ..] = with_id {
            let is_one = others.iter().all(|other| root(other).json == root(first).json);
            let ambiguous =
                || "several different schemas have this `$id`; give each its own".to_owned();
            return is_one.then_some(*first).ok_or_else(ambiguous);
        }
        let mut files =
            index.by_file.keys().filter_map(|file| file.strip_prefix(DIRECTORY)).collect_vec();
        if files == [""] {
            return Err("a schema that comes at run time can refer only to itself; put the other under `$defs`".into());
        }
        let Some(path) = path.as_ref().and_then(|path| path.strip_prefix(DIRECTORY)) else {
            return Err("references never leave the schema directory; save that schema in it, with this `$id`".into());
        };
        slim::sort(&mut files);
        Err(match misspelt(path, files) {
            Some(file) => {
                format!("there is no file {}; did you mean {}?", Quoted(path), Quoted(file))
            }
            None => format!("there is no file {}, and no schema has that `$id`", Quoted(path)),
        })
    }
}

fn name_in(steps: &[String], is_in_another_file: bool) -> Option<String> {
    match steps {
        [.., holder, name] if holder == "schemas" || DEFINITIONS.contains(&holder.as_str()) => {
            Some(name.clone())
        }
        [name] if is_in_another_file => Some(name.clone()),
        _ => None,
    }
}

fn hint(holder: &Located<'_>, step: &str) -> String {
    let members = holder.json.as_object().unwrap_or_default();
    let keys = || members.iter().take(COMPARED).map(|(key, _)| key.as_str());
    let wants_definitions = DEFINITIONS.contains(&step);
    let synonym = keys().find(|key| wants_definitions && DEFINITIONS.contains(key));
    let lacking = format!("there is no {}", Quoted(step));
    match synonym.or_else(|| misspelt(step, keys())) {
        Some(key) => format!("{lacking}; did you mean {}?", Quoted(key)),
        None if wants_definitions => {
            format!("{lacking}; `#` is the outermost schema, so move nested definitions there")
        }
        None => lacking,
    }
}
