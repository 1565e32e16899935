//! Every link between the manual's pages leads to a file, and to a heading if it names one.

use std::fs;
use std::path::Path;

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    anchor.retain(|c| c.is_alphanumeric() || c == '-' || c == '_');
    anchor
}

fn is_valid(page: &Path, link: &str) -> bool {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
    fs::read_to_string(target).is_ok_and(|text| {
        wanted.is_empty() || text.lines().any(|it| it.starts_with('#') && anchor(it) == wanted)
    })
}

#[test]
fn every_link_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = [root.join("docs"), root].into_iter().flat_map(|it| fs::read_dir(it).unwrap());
    let pages =
        files.map(|it| it.unwrap().path()).filter(|it| it.extension() == Some("md".as_ref()));
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            assert!(is_valid(&page, link), "{}: {link}", page.display());
        }
    }
}
