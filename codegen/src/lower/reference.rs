//! Finds what a `$ref` points at. It never leaves the directory.

use fluent_uri::pct_enc::{EStr, encoder::IFragment};
use toolcast_runtime::__private::Json;

use super::index::{DIRECTORY, Index, ResourceId, Site, join};
use crate::diagnostic::{Problem, nearest};

#[derive(Debug)]
pub(super) struct Target<'a> {
    pub site: Site<'a>,
    /// What the author calls it: a definition's key, an anchor or a file's stem.
    pub name: Option<String>,
}

impl<'a> Index<'a> {
    /// `from` is the site of the reference's own text.
    pub(super) fn resolve(&self, from: &Site<'a>, reference: &str) -> Result<Target<'a>, Problem> {
        let dangling = |help: String| {
            Problem::error(&from.place, format!("{reference:?} points at nothing")).help(help)
        };
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let resource = if address.is_empty() {
            from.resource
        } else {
            self.find(from.resource, address).map_err(dangling)?
        };
        let resource = &self.resources[resource];
        let fragment = match EStr::<IFragment>::new(fragment) {
            Some(encoded) => encoded.decode().to_string_lossy(),
            None => fragment.into(),
        };
        if fragment.is_empty() {
            let stem = address.rsplit(['/', ':']).next().and_then(|file| file.split('.').next());
            let name = stem.filter(|stem| !stem.is_empty()).map(str::to_owned);
            return Ok(Target { site: resource.root.clone(), name });
        }
        let Some(pointer) = fragment.strip_prefix('/') else {
            let site = resource.anchors.get(&*fragment).cloned();
            let help =
                || format!("there is no anchor {fragment:?}; a JSON pointer starts with `#/`");
            return Ok(Target {
                site: site.ok_or_else(|| dangling(help()))?,
                name: Some(fragment.to_string()),
            });
        };
        let steps: Vec<String> =
            pointer.split('/').map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
        let site =
            steps.iter().try_fold(resource.root.clone(), |site, step| self.follow(&site, step));
        let is_definition =
            |holder: &String| ["$defs", "definitions", "schemas"].contains(&holder.as_str());
        let name = match steps.as_slice() {
            [.., holder, name] if is_definition(holder) => Some(name.clone()),
            [name] if !address.is_empty() => Some(name.clone()),
            _ => None,
        };
        Ok(Target { site: site.map_err(dangling)?, name })
    }

    /// The error is a hint.
    fn follow(&self, site: &Site<'a>, step: &str) -> Result<Site<'a>, String> {
        let json = match site.json {
            Json::Array(items) => step.parse().ok().and_then(|at: usize| items.get(at)),
            other => other.get(step),
        };
        let Some(json) = json else {
            let keys =
                site.json.as_object().unwrap_or_default().iter().map(|(key, _)| key.as_str());
            let synonym =
                ["$defs", "definitions"].into_iter().find(|key| site.json.get(key).is_some());
            let synonym = synonym.filter(|_| ["$defs", "definitions"].contains(&step));
            return Err(match synonym.or_else(|| nearest(step, keys)) {
                Some(key) => format!("there is no {step:?}; did you mean {key:?}?"),
                None if ["$defs", "definitions"].contains(&step) => format!(
                    "there is no {step:?}; `#` is the outermost schema, so move nested definitions there"
                ),
                None => format!("there is no {step:?}"),
            });
        };
        let next = self.step(site, step, json);
        Ok(self.by_place.get(&next.place).map_or(next, |&tool| self.resources[tool].root.clone()))
    }

    /// An `$id` in the same document comes first, then a file, then an `$id` elsewhere. The error is a hint.
    fn find(&self, from: ResourceId, address: &str) -> Result<ResourceId, String> {
        let from = &self.resources[from];
        let uri = join(&from.uri, address);
        let with_id =
            uri.as_ref().and_then(|uri| self.by_id.get(uri)).map_or(&[][..], Vec::as_slice);
        let own = with_id.iter().find(|&&id| self.resources[id].document == from.document);
        let path = join(&from.file_uri, address);
        let file = path.as_ref().and_then(|path| self.by_file.get(path));
        if let Some(&found) = own.or(file) {
            return Ok(found);
        }
        if let [first, others @ ..] = with_id {
            let same = |other: &ResourceId| {
                self.resources[*other].root.json == self.resources[*first].root.json
            };
            let ambiguous =
                || "several different schemas have this `$id`; give each its own".to_owned();
            return others.iter().all(same).then_some(*first).ok_or_else(ambiguous);
        }
        let Some(path) = path.as_ref().and_then(|path| path.strip_prefix(DIRECTORY)) else {
            return Err("references never leave the schema directory; save that schema in it, with this `$id`".into());
        };
        let mut files: Vec<&str> =
            self.by_file.keys().filter_map(|file| file.strip_prefix(DIRECTORY)).collect();
        files.sort_unstable();
        Err(match nearest(path, files) {
            Some(file) => format!("there is no file {path:?}; did you mean {file:?}?"),
            None => format!("there is no file {path:?}, and no schema has that `$id`"),
        })
    }
}
