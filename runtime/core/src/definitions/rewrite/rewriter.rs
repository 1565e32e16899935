//! One pass over a document, and its budget.

use super::Obstacle;
use super::document::Document;
use super::schema::DEFS;
use super::words::{self, Words};

/// Copying may add this many bytes to any schema, and [`GROWTH`] times its own size.
const ALLOWANCE: usize = 64 << 10;
const GROWTH: usize = 8;

/// The state of one pass over a document.
pub(super) struct Rewriter<'a> {
    pub document: &'a Document,
    pub words: Words,
    /// How many more bytes may be copied.
    fuel: usize,
}

impl<'a> Rewriter<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, words: Words::default(), fuel: ALLOWANCE + GROWTH * document.size() }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Obstacle> {
        self.fuel = self.fuel.checked_sub(bytes).ok_or(Obstacle::TooLarge)?;
        Ok(())
    }

    /// The tool's description, with the root's constraints and every schema that words have named.
    pub fn describe(&self, description: &str, phrases: &[String]) -> String {
        let rules: Vec<_> = phrases.iter().map(|it| format!("The arguments must {it}.")).collect();
        let named = self.document.reachable(self.words.named.iter().map(String::as_str).collect());
        named.into_iter().fold(words::extend(description, &rules), |mut text, name| {
            let separator = if text.is_empty() { "" } else { "\n" };
            let schema = self.document.definition(name);
            text.push_str(&format!("{separator}The schema {DEFS}{name} is {schema}"));
            text
        })
    }
}
