//! Generates a toolset for each group of the suite at `TOOLCAST_SUITE`, and a table of the groups.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toolcast_codegen::{Builder, Reading};
// Unlike `Value`, it keeps every number as it was written.
use toolcast_core::json::Json;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Where the suite expects its `remotes` to be served.
const REMOTE: &str = "http://localhost:1234";

struct Draft {
    folder: &'static str,
    uri: &'static str,
    id_keyword: &'static str,
}

#[rustfmt::skip]
const DRAFTS: [Draft; 5] = [
    Draft { folder: "draft4", uri: "http://json-schema.org/draft-04/schema#", id_keyword: "id" },
    Draft { folder: "draft6", uri: "http://json-schema.org/draft-06/schema#", id_keyword: "$id" },
    Draft { folder: "draft7", uri: "http://json-schema.org/draft-07/schema#", id_keyword: "$id" },
    Draft { folder: "draft2019-09", uri: "https://json-schema.org/draft/2019-09/schema", id_keyword: "$id" },
    Draft { folder: "draft2020-12", uri: "https://json-schema.org/draft/2020-12/schema", id_keyword: "$id" },
];

fn main() -> Outcome {
    println!("cargo::rerun-if-env-changed=TOOLCAST_SUITE");
    // Without a suite the runner still compiles, so that it can be linted.
    let table = match env::var_os("TOOLCAST_SUITE") {
        Some(suite) => groups(Path::new(&suite))?,
        None => "const GROUPS: &[Group] = &[];".to_owned(),
    };
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("groups.rs"), table)?)
}

fn groups(suite: &Path) -> Outcome<String> {
    let tests =
        Some(suite.join("tests")).filter(|tests| tests.is_dir()).unwrap_or(suite.to_owned());
    let remotes = Some(suite.join("remotes")).filter(|remotes| remotes.is_dir());
    for watched in remotes.iter().chain([&tests]) {
        println!("cargo::rerun-if-changed={}", watched.display());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut modules, mut table, mut count) = (String::new(), String::new(), 0);
    for draft in DRAFTS.iter().filter(|draft| tests.join(draft.folder).is_dir()) {
        for file in entries(&tests.join(draft.folder))?.iter().filter(|path| is_json(path)) {
            let groups = read(file)?;
            for group in groups.as_array().ok_or("a test file holds a list")? {
                let schema = member(group, "schema")?;
                let subject = match build(schema, draft, remotes.as_deref(), &out.join("schemas"))?
                {
                    Built::Code(code) => {
                        count += 1;
                        writeln!(modules, "mod group{count} {{\n{code}}}")?;
                        format!("Subject::Decoder(decode::<group{count}::Tool>)")
                    }
                    Built::Skipped(why) => format!("Subject::Skipped({why:?})"),
                    Built::Failed(why) => format!("Subject::Unbuilt({why:?})"),
                };
                let name = format!(
                    "{}: {}",
                    file.file_name().unwrap_or_default().display(),
                    member(group, "description")?
                );
                let (draft, tests) = (draft.folder, member(group, "tests")?.to_string());
                writeln!(
                    table,
                    "Group {{ draft: {draft:?}, name: {name:?}, tests: {tests:?}, subject: {subject} }},"
                )?;
            }
        }
    }
    if table.is_empty() {
        return Err(format!("{} has no folder such as tests/draft7", suite.display()).into());
    }
    Ok(format!("{modules}const GROUPS: &[Group] = &[\n{table}];\n"))
}

enum Built {
    Code(String),
    Skipped(&'static str),
    Failed(String),
}

fn build(schema: &Json, draft: &Draft, remotes: Option<&Path>, directory: &Path) -> Outcome<Built> {
    if schema.get("$schema").and_then(Json::as_str).is_some_and(|uri| uri.starts_with(REMOTE)) {
        return Ok(Built::Skipped("a custom metaschema chooses the vocabularies"));
    }
    if directory.exists() {
        fs::remove_dir_all(directory)?;
    }
    fs::create_dir(directory)?;
    let tool = Json::object([
        ("name", "case".into()),
        ("inputSchema", with(schema, "$schema", draft.uri)),
    ]);
    fs::write(directory.join("case.json"), tool.to_string())?;
    let needs_remotes = schema.to_string().contains(REMOTE);
    if let Some(remotes) = remotes.filter(|_| needs_remotes) {
        save_remotes(remotes, REMOTE, draft, directory)?;
    }
    let report = match Builder::new(directory).reading(Reading::Standard).generate() {
        Ok(generated) => return Ok(Built::Code(generated.code().to_owned())),
        Err(diagnostics) => diagnostics.to_string(),
    };
    let mut dangling = report.lines().filter(|line| line.contains("points at nothing")).peekable();
    Ok(if dangling.peek().is_none() {
        Built::Failed(report)
    } else if dangling.all(|line| line.contains("://json-schema.org/")) {
        Built::Skipped("it refers to a metaschema, which is on the network")
    } else if needs_remotes && remotes.is_none() {
        Built::Skipped("it refers to the suite's `remotes` folder, which is missing")
    } else {
        Built::Failed(report)
    })
}

/// References never reach the network, so each remote is saved with its address as its `$id`.
fn save_remotes(folder: &Path, address: &str, draft: &Draft, directory: &Path) -> Outcome {
    for path in entries(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let address = format!("{address}/{name}");
        if path.is_dir() && (name == draft.folder || !name.starts_with("draft")) {
            save_remotes(&path, &address, draft, directory)?;
        } else if is_json(&path) {
            let schema =
                with(&with(&read(&path)?, "$schema", draft.uri), draft.id_keyword, &address);
            // A leading `_` marks a file as shared definitions.
            let file = address.replace([':', '/'], "_");
            fs::write(directory.join(format!("_{file}")), schema.to_string())?;
            if let Some(id) =
                schema.get(draft.id_keyword).filter(|id| id.as_str() != Some(&address))
            {
                let alias = Json::object([("$id", address.as_str().into()), ("$ref", id.clone())]);
                fs::write(directory.join(format!("_alias_{file}")), alias.to_string())?;
            }
        }
    }
    Ok(())
}

/// `schema` with `keyword`, unless it has that already or is a boolean.
fn with(schema: &Json, keyword: &str, value: &str) -> Json {
    let mut schema = schema.clone();
    if let (None, Json::Object(members)) = (schema.get(keyword).cloned(), &mut schema) {
        members.push((keyword.to_owned().into(), value.into()));
    }
    schema
}

fn member<'j>(group: &'j Json, key: &str) -> Outcome<&'j Json> {
    Ok(group.get(key).ok_or_else(|| format!("a group has no `{key}`"))?)
}

fn read(path: &Path) -> Outcome<Json> {
    Ok(Json::parse(&fs::read_to_string(path)?)
        .map_err(|error| format!("{}: {error}", path.display()))?)
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

fn entries(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
