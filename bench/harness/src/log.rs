//! Reads a log with one `{"name": .., "arguments": ..}` a line.

use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Call;

#[derive(Deserialize)]
struct Entry {
    name: String,
    /// JSON text in a string, or the value itself.
    arguments: Box<RawValue>,
}

pub fn read_log(file: &Path) -> Result<Vec<Call>, String> {
    let text = std::fs::read_to_string(file).map_err(|error| error.to_string());
    text.and_then(|text| calls(&text)).map_err(|error| format!("{}: {error}", file.display()))
}

fn calls(log: &str) -> Result<Vec<Call>, String> {
    let mut calls = Vec::new();
    let lines = (1..).zip(log.trim_start_matches('\u{feff}').lines());
    for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let Entry { name, arguments } = serde_json::from_str(line).map_err(|error| {
            format!("line {number} is not an object with `name` and `arguments`: {error}")
        })?;
        let text = serde_json::from_str(arguments.get()).unwrap_or_else(|_| arguments.to_string());
        calls.push(Call { id: calls.len(), name, text });
    }
    if calls.is_empty() { Err("the log has no calls".to_owned()) } else { Ok(calls) }
}

#[cfg(test)]
mod tests {
    use super::calls;

    #[test]
    fn arguments_keep_their_spelling_and_a_bad_line_is_named() {
        let log = "{\"name\":\"a\",\"arguments\":{ }}\n\n{\"name\":\"a\",\"arguments\":\"{ }\"}\n";
        let texts: Vec<_> = calls(log).unwrap().into_iter().map(|call| call.text).collect();
        assert_eq!(texts, ["{ }"; 2]);
        assert!(calls(&format!("{log}{{}}")).is_err_and(|error| error.starts_with("line 4 ")));
        assert!(calls("\n").is_err());
    }
}
