//! A schema while it is being written.

use crate::json::{Json, Kinds, Text};
use crate::schema::print::keywords::type_of;
use crate::slim::{Collect, SmallSet};

/// Keywords in the order in which they are sent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Keywords(pub Vec<(Text, Json)>);

impl Keywords {
    #[inline]
    pub fn one(key: &'static str, value: Json) -> Self {
        Self(vec![(key.into(), value)])
    }

    #[inline]
    pub fn typed(kinds: Kinds) -> Self {
        let mut keywords = Self::default();
        keywords.start_with_type(kinds);
        keywords
    }

    /// Adds `type`, unless every type is allowed.
    #[inline]
    pub fn start_with_type(&mut self, kinds: Kinds) {
        if kinds != Kinds::ALL {
            self.0.insert(0, ("type".into(), type_of(kinds)));
        }
    }

    /// One flat `anyOf` with each of `schemas` once, or the only one of them.
    #[inline]
    pub fn any_of(schemas: Vec<Self>) -> Option<Self> {
        let mut branches = Vec::with_capacity(schemas.len());
        for mut schema in schemas {
            match &mut schema.0[..] {
                [(key, Json::Array(inner))] if key == "anyOf" => branches.append(inner),
                _ => branches.push(schema.into()),
            }
        }
        let mut seen = SmallSet::default();
        let mut is_new =
            branches.iter().map(|branch| seen.insert(branch)).collect_vec().into_iter();
        branches.retain(|_| is_new.next() == Some(true));
        match branches.len() {
            0 | 1 => branches.pop().map(Self::from),
            _ => Some(Self::one("anyOf", Json::Array(branches))),
        }
    }

    #[inline]
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    #[inline]
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        self.0.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// Replaces a keyword where it stands, or adds it at the end.
    #[inline]
    pub fn set(&mut self, key: impl Into<Text>, value: Json) {
        let key = key.into();
        match self.get_mut(&key) {
            Some(slot) => *slot = value,
            None => self.0.push((key, value)),
        }
    }

    #[inline]
    pub fn take(&mut self, key: &str) -> Option<Json> {
        let index = self.0.iter().position(|(name, _)| name == key)?;
        Some(self.0.remove(index).1)
    }

    #[inline]
    pub fn take_all(&mut self, keys: &[&str]) -> Self {
        Self(self.0.extract_if(.., |(name, _)| keys.contains(&name.as_str())).collect_vec())
    }

    /// Adds `$defs`, unless there are no `definitions`.
    #[inline]
    pub fn define(&mut self, definitions: Vec<(Text, Json)>) {
        if !definitions.is_empty() {
            self.set("$defs", Json::Object(definitions));
        }
    }

    /// Adds `sentences` to the description.
    #[inline]
    pub fn describe(&mut self, sentences: &[String]) {
        if !sentences.is_empty() {
            let old = self.get("description").and_then(Json::as_str).unwrap_or_default();
            let description = extend(old, sentences);
            self.set("description", description.into());
        }
    }

    /// Adds a sentence to the description for each of `phrases`, which follow "must".
    #[inline]
    pub fn demand(&mut self, phrases: &[String]) {
        let mut sentences = vec![String::new(); phrases.len()];
        sentences.iter_mut().zip(phrases).for_each(|(sentence, phrase)| must(phrase, sentence));
        self.describe(&sentences);
    }
}

/// Anything but an object gives no keywords.
impl From<Json> for Keywords {
    #[inline]
    fn from(json: Json) -> Self {
        if let Json::Object(members) = json { Self(members) } else { Self::default() }
    }
}

impl From<Keywords> for Json {
    #[inline]
    fn from(keywords: Keywords) -> Self {
        Self::Object(keywords.0)
    }
}

/// A schema, and the constraints that are still to go in its description. Each follows "must".
#[derive(Debug, Default)]
pub(super) struct Pending {
    pub keywords: Keywords,
    pub phrases: Vec<String>,
}

impl From<Keywords> for Pending {
    #[inline]
    fn from(keywords: Keywords) -> Self {
        Self { keywords, phrases: Vec::new() }
    }
}

impl Pending {
    /// The schema with a title, and with its phrases and other `annotations` as the description.
    #[inline]
    pub fn finish(self, annotations: &[(Text, Json)], takes_titles: bool) -> Keywords {
        let (mut schema, mut title, mut description) = (self.keywords, None, None);
        let (mut default, mut examples, mut is_deprecated) = (&[][..], &[][..], false);
        for (key, value) in annotations {
            match (key.as_str(), value) {
                ("title", value) if takes_titles => title = Some(value.clone()),
                ("description", Json::String(text)) if !text.is_empty() => {
                    description = Some(text.clone())
                }
                ("default", value) if *value != Json::Null => default = std::slice::from_ref(value),
                ("examples", Json::Array(values)) if !values.is_empty() => examples = values,
                ("deprecated", Json::Bool(true)) => is_deprecated = true,
                _ => {}
            }
        }
        let mut more = Extended::new(description.as_deref().unwrap_or_default());
        if let Some(Json::String(text)) = schema.take("description") {
            more.sentence().push_str(&text);
        }
        for phrase in &self.phrases {
            must(phrase, more.sentence());
        }
        more.quote("Default:", default);
        more.quote("For example:", examples);
        if is_deprecated {
            more.sentence().push_str("Deprecated.");
        }
        let description = more.text.map(Text::from).or(description);
        if title.is_some() {
            schema.take("title");
        }
        // OpenAI takes nothing beside a reference.
        if (title.is_some() || description.is_some()) && schema.has("$ref") {
            schema = Keywords::one("anyOf", Json::Array(vec![schema.into()]));
        }
        let after_type = usize::from(schema.has("type"));
        if let Some(description) = description {
            schema.0.insert(after_type, ("description".into(), description.into()));
        }
        if let Some(title) = title {
            schema.0.insert(after_type, ("title".into(), title));
        }
        schema
    }
}

/// A text, and then sentences on a line of their own.
struct Extended<'t> {
    start: &'t str,
    /// `None` until there is a sentence.
    text: Option<String>,
}

impl<'t> Extended<'t> {
    #[inline]
    fn new(start: &'t str) -> Self {
        Self { start, text: None }
    }

    /// Where to write the next sentence.
    #[inline]
    fn sentence(&mut self) -> &mut String {
        if let Some(text) = &mut self.text {
            text.push(' ');
        }
        self.text.get_or_insert_with(|| {
            let start = self.start.trim_end();
            String::with_capacity(start.len() + 96)
                + start
                + if start.is_empty() { "" } else { "\n" }
        })
    }

    /// Lists `values` after `words`, if there are any.
    #[inline]
    fn quote(&mut self, words: &str, values: &[Json]) {
        if values.is_empty() {
            return;
        }
        let sentence = self.sentence();
        sentence.push_str(words);
        for (at, value) in values.iter().enumerate() {
            sentence.push_str(if at == 0 { " " } else { ", " });
            value.write(sentence);
        }
        sentence.push('.');
    }
}

/// `text`, and then `sentences` on a line of their own.
#[inline]
pub(super) fn extend(text: &str, sentences: &[String]) -> String {
    let mut extended = Extended::new(text);
    for sentence in sentences {
        extended.sentence().push_str(sentence);
    }
    extended.text.unwrap_or_else(|| text.to_owned())
}

/// Writes a phrase as a sentence.
#[inline]
fn must(phrase: &str, out: &mut String) {
    out.push_str("Must ");
    out.push_str(phrase);
    out.push('.');
}

/// Whether `schema` has a `type` that lists `name`.
#[inline]
pub(super) fn has_type(schema: &[(Text, Json)], name: &str) -> bool {
    let types = schema.iter().filter(|(key, _)| key == "type");
    let mut names = types.flat_map(|(_, it)| it.as_array().unwrap_or(std::slice::from_ref(it)));
    names.any(|it| it.as_str() == Some(name))
}

/// `type` has no name for fractions alone.
#[inline]
pub(super) fn whole_types(kinds: Kinds) -> Kinds {
    if kinds.overlaps(Kinds::FRACTION) { kinds | Kinds::NUMBER } else { kinds }
}
