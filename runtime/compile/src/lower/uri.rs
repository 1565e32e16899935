//! The addresses of files and of schemas with an `$id`.

use fluent_uri::{Iri, IriRef};

/// The directory has a name of its own, so that `..` cannot be mistaken for staying inside it.
pub(super) const DIRECTORY: &str = "file:///%20/";
/// Each resource keeps its whole address, so long ones would multiply.
pub(super) const MAX_ADDRESS: usize = 2048;

pub(super) fn of_file(path: &str) -> String {
    let path = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
    join(DIRECTORY, &format!("./{path}")).unwrap_or(path)
}

/// `reference`, which has no fragment, as an absolute and normalised address.
pub(super) fn join(base: &str, reference: &str) -> Option<String> {
    // People write file names as they are.
    let escape = |letter: char| match letter {
        ' ' | '"' | '<' | '>' | '^' | '`' | '{' | '|' | '}' => {
            format!("%{:02X}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    let reference: String = reference.chars().take(MAX_ADDRESS + 1).map(escape).collect();
    let joined =
        IriRef::parse(reference.as_str()).ok()?.resolve_against(&Iri::parse(base).ok()?).ok()?;
    Some(joined.normalize().into_string())
        .filter(|uri| uri.len().max(reference.len()) <= MAX_ADDRESS)
}
