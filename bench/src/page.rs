//! Rewrites the marked parts of the README and the manual.

use std::fs;

use crate::{Result, home};

/// `file` is relative to the repository.
pub fn replace(file: &str, section: &str, markdown: &str) -> Result<()> {
    let path = home().join("..").join(file);
    let page = splice(&fs::read_to_string(&path)?, section, markdown)
        .ok_or_else(|| format!("{file} has no markers for `{section}`"))?;
    Ok(fs::write(path, page)?)
}

fn splice(page: &str, section: &str, markdown: &str) -> Option<String> {
    let (open, close) = (format!("<!-- bench:{section} -->"), format!("<!-- /bench:{section} -->"));
    let (before, rest) = page.split_once(&open)?;
    let (_, after) = rest.split_once(&close)?;
    Some(format!("{before}{open}{markdown}{close}{after}"))
}

#[cfg(test)]
mod tests {
    use super::splice;

    #[test]
    fn only_the_marked_part_changes() {
        let page = "a\n<!-- bench:x -->\nold\n<!-- /bench:x -->\nb";
        let new = "a\n<!-- bench:x -->new\n<!-- /bench:x -->\nb";
        assert_eq!(splice(page, "x", "new\n").as_deref(), Some(new));
        assert_eq!(splice(page, "y", "new\n"), None);
    }
}
