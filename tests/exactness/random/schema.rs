//! Writes schemas in draft 2020-12 with `nullable`. The alphabets are small, so that things collide.

use serde_json::{Map, Value, json};

use super::Random;

pub const KEYS: [&str; 5] = ["a", "b", "c", "ab", "t"];
const STRINGS: [&str; 9] = ["x", "y", "z", "", "xy", "é😀", "a", "1.2.3.4", "2024-02-29"];
const NUMBERS: [f64; 9] = [0.0, 1.0, 2.0, 3.0, 4.0, 6.0, -1.0, 0.5, 2.5];
const TYPES: [&str; 7] = ["string", "integer", "number", "boolean", "null", "array", "object"];
/// The oracle knows these by heart.
const PATTERNS: [&str; 4] = ["^a", "b$", "^x", "^.$"];
const DEFINITIONS: usize = 2;

pub fn schema(seed: u64) -> Value {
    let mut writer = Writer { random: Random(seed), seed, budget: 0 };
    writer.budget = 2 + seed as usize % 11;
    let place = Place { depth: 3, first_target: 0, theme: Theme::Object };
    // A checked object hides the mistakes of the types within it, so many roots are plain.
    let holding = |member: Value| json!({"properties": {"a": member}, "required": ["a"]});
    let theme = writer.theme();
    let mut root = match seed % 4 {
        0 => holding(writer.themed(Place { theme, ..place })),
        1 | 2 => holding(writer.bare_union(Place { theme, ..place })),
        _ => writer.mostly_object(place),
    };
    let definition = |at: usize| {
        writer.budget = 3;
        (format!("d{at}"), writer.mostly_object(Place { first_target: at + 1, ..place }))
    };
    let definitions: Map<_, _> = (0..DEFINITIONS).map(definition).collect();
    root["$defs"] = definitions.into();
    root
}

pub fn any_value(random: &mut Random, depth: usize) -> Value {
    match random.below(if depth == 0 { 6 } else { 9 }) {
        0 => Value::Null,
        1 => random.one_in(2).into(),
        2 | 3 => number(random),
        4 | 5 => random.pick(&STRINGS).into(),
        6 => (0..random.below(3)).map(|_| any_value(random, depth - 1)).collect(),
        _ => (0..random.below(3))
            .map(|_| (random.pick(&KEYS), any_value(random, depth - 1)))
            .collect(),
    }
}

fn number(random: &mut Random) -> Value {
    let number = random.pick(&NUMBERS);
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}

/// The type that the schemas on one value mostly speak of, without which few would be satisfiable.
#[derive(Clone, Copy, PartialEq)]
enum Theme {
    String,
    Number,
    Array,
    Object,
}

#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    /// On one value a reference only leads to a later definition, so that it cannot loop.
    first_target: usize,
    theme: Theme,
}

struct Writer {
    random: Random,
    seed: u64,
    /// How many more subschemas may have subschemas.
    budget: usize,
}

impl Writer {
    /// Each schema has two favourites at each `choice`, so that rare keywords meet their like.
    fn favoured(&mut self, choice: &str, bound: usize) -> usize {
        let salt =
            choice.bytes().fold(self.seed, |salt, byte| salt.wrapping_mul(31) ^ u64::from(byte));
        match self.random.below(3) {
            0 => self.random.below(bound),
            favourite => Random(salt ^ favourite as u64).below(bound),
        }
    }

    fn theme(&mut self) -> Theme {
        use Theme::{Array, Number, Object, String};
        [String, Number, Array, Array, Object, Object, Object][self.favoured("theme", 7)]
    }

    /// Most schemas have only two property names.
    fn keys(&self) -> &'static [&'static str] {
        &KEYS[..[2, 2, 3, 2, 4][self.seed as usize % 5]]
    }

    fn bare_union(&mut self, place: Place) -> Value {
        self.budget = self.random.below(5);
        let keyword = self.random.pick(&["anyOf", "anyOf", "oneOf", "allOf"]);
        let branches: Value =
            (0..self.random.pick(&[2, 2, 3])).map(|_| self.beside(place)).collect();
        json!({keyword: branches})
    }

    fn mostly_object(&mut self, place: Place) -> Value {
        let theme = if self.random.one_in(5) { self.theme() } else { Theme::Object };
        self.themed(Place { theme, ..place })
    }

    /// A schema for a member or an item.
    fn child(&mut self, outer: Place) -> Value {
        if self.favoured("recursion", 20) == 0 {
            return json!({"$ref": "#"});
        }
        let place = Place { first_target: 0, theme: self.theme(), ..outer };
        let mut schema = self.beside(place);
        if schema.is_object() && self.favoured("default", 3) == 0 {
            schema["default"] = match (schema["enum"].get(0), schema["type"].as_str()) {
                _ if self.random.one_in(4) => any_value(&mut self.random, 1),
                (Some(listed), _) => listed.clone(),
                (_, Some("string")) => self.random.pick(&STRINGS).into(),
                (_, Some("integer" | "number")) => number(&mut self.random),
                (_, Some("array")) => self.random.pick(&[json!([]), json!([{}]), json!([1])]),
                _ => self.random.pick(&[json!({}), json!({"a": 1}), json!(null)]),
            };
        }
        schema
    }

    /// Another schema for the same value.
    fn beside(&mut self, outer: Place) -> Value {
        let theme = if self.random.one_in(10) { self.theme() } else { outer.theme };
        let mut schema = if self.random.one_in(10) && outer.first_target < DEFINITIONS {
            json!({"$ref": self.target(outer)})
        } else if outer.depth == 0 || self.budget == 0 || self.random.one_in(5) {
            self.leaf(theme)
        } else {
            self.budget -= 1;
            self.themed(Place { depth: outer.depth - 1, theme, ..outer })
        };
        if schema.is_object() && self.random.one_in(16) {
            schema["nullable"] = true.into();
        }
        schema
    }

    fn target(&mut self, place: Place) -> String {
        let later = self.random.below(DEFINITIONS - place.first_target);
        format!("#/$defs/d{}", place.first_target + later)
    }

    fn leaf(&mut self, theme: Theme) -> Value {
        // The first four choices ignore the theme.
        let choice =
            if self.random.one_in(6) { self.random.below(4) } else { 4 + self.favoured("leaf", 8) };
        let (keys, random) = (self.keys(), &mut self.random);
        let (key, kind) = (random.pick(keys), random.pick(&TYPES));
        match (choice, theme) {
            (0, _) => random.pick(&[json!(true), json!({}), json!(false)]),
            (1, _) => json!({"type": random.some(&TYPES, 3)}),
            (2, _) => json!({"type": kind}),
            (3, _) => json!({"enum": [any_value(random, 2), any_value(random, 1)]}),
            (4..=6, Theme::String) => json!({"enum": random.some(&STRINGS[..4], 3)}),
            (_, Theme::String) => json!({"type": "string"}),
            (4, Theme::Number) => json!({"const": number(random)}),
            (_, Theme::Number) => json!({"type": random.pick(&["integer", "number"])}),
            (4..=7, Theme::Array) => json!({"type": "array", "items": {"type": kind}}),
            (_, Theme::Array) => json!({"type": "array", "items": {"properties": {key: {}}}}),
            (4, Theme::Object) => json!({"required": [key]}),
            (5, Theme::Object) => json!({"type": "object"}),
            (6 | 7, Theme::Object) => {
                json!({"properties": {key: {"type": kind}}, "required": [key]})
            }
            (8, Theme::Object) => json!({"properties": {key: {"default": 1}}}),
            (_, Theme::Object) => json!({"properties": {key: {}}}),
        }
    }

    fn themed(&mut self, place: Place) -> Value {
        let mut schema = json!({});
        let kind = match place.theme {
            Theme::String => "string",
            Theme::Number => self.random.pick(&["integer", "number"]),
            Theme::Array => "array",
            Theme::Object => "object",
        };
        match self.favoured("type", 10) {
            0..=2 => {}
            3 => schema["type"] = json!([kind, self.random.pick(&["null", "boolean"])]),
            _ => schema["type"] = kind.into(),
        }
        if place.theme == Theme::Object && self.favoured("properties", 3) > 0 {
            schema["properties"] = self.properties(place);
        }
        for _ in 0..self.random.below(3) {
            let (keyword, value) = match place.theme {
                Theme::String => self.string_keyword(),
                Theme::Number => self.number_keyword(),
                Theme::Array => self.array_keyword(place, &mut schema),
                Theme::Object => self.object_keyword(place),
            };
            schema[keyword] = value;
        }
        for _ in 0..self.random.pick(&[0, 0, 1, 1, 1, 2]) {
            self.combine(place, &mut schema);
        }
        schema
    }

    fn string_keyword(&mut self) -> (&'static str, Value) {
        match self.random.below(5) {
            0 => ("minLength", self.random.below(3).into()),
            1 => ("maxLength", self.random.below(4).into()),
            2 => ("pattern", self.random.pick(&PATTERNS).into()),
            3 => ("format", self.random.pick(&["ipv4", "date", "colour"]).into()),
            _ => ("enum", self.random.some(&STRINGS, 4).into()),
        }
    }

    fn number_keyword(&mut self) -> (&'static str, Value) {
        let bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
        match self.random.below(6) {
            0 => ("multipleOf", self.random.pick(&[json!(1), json!(2), json!(3), json!(0.5)])),
            1 => ("enum", (0..3).map(|_| number(&mut self.random)).collect()),
            _ => (self.random.pick(&bounds), number(&mut self.random)),
        }
    }

    fn array_keyword(&mut self, place: Place, schema: &mut Value) -> (&'static str, Value) {
        match self.favoured("array", 12) {
            0 => ("minItems", self.random.below(3).into()),
            1 => ("maxItems", self.random.below(4).into()),
            2 => ("uniqueItems", true.into()),
            3 => {
                let keyword = self.random.pick(&["minContains", "maxContains", "$comment"]);
                if keyword != "$comment" {
                    schema[keyword] = self.random.below(3).into();
                }
                ("contains", self.child(place))
            }
            4 | 5 => ("unevaluatedItems", self.rest(place)),
            6..=8 => {
                let length = 1 + self.random.below(2);
                if self.random.one_in(2) {
                    (schema["minItems"], schema["items"]) = (length.into(), self.rest(place));
                }
                ("prefixItems", (0..length).map(|_| self.child(place)).collect())
            }
            _ => ("items", self.child(place)),
        }
    }

    fn object_keyword(&mut self, place: Place) -> (&'static str, Value) {
        let key = self.random.pick(self.keys());
        match self.favoured("object", 16) {
            0 => {
                (self.random.pick(&["minProperties", "maxProperties"]), self.random.below(3).into())
            }
            1 => ("dependentRequired", json!({key: self.random.some(&KEYS, 2)})),
            2 => ("dependentSchemas", json!({key: self.beside(place)})),
            3 => ("propertyNames", self.beside(Place { theme: Theme::String, ..place })),
            4 | 5 => {
                let patterns = self.random.some(&PATTERNS, 2).into_iter();
                (
                    "patternProperties",
                    patterns.map(|pattern| (pattern, self.child(place))).collect(),
                )
            }
            6..=8 => ("additionalProperties", self.rest(place)),
            9 | 10 => ("unevaluatedProperties", self.rest(place)),
            11 if self.random.one_in(2) => {
                ("enum", json!([{}, {key: any_value(&mut self.random, 1)}, {"a": {"b": 1}}]))
            }
            _ => ("required", self.random.some(self.keys(), 2).into()),
        }
    }

    fn properties(&mut self, place: Place) -> Value {
        let keys = self.random.some(self.keys(), 2).into_iter();
        keys.map(|key| (key, self.child(place))).collect()
    }

    fn rest(&mut self, place: Place) -> Value {
        match self.random.below(5) {
            0 | 1 => false.into(),
            2 => true.into(),
            _ => self.child(place),
        }
    }

    fn combine(&mut self, place: Place, schema: &mut Value) {
        let (union, count) =
            (self.random.pick(&["anyOf", "oneOf"]), self.random.pick(&[1, 2, 2, 2, 3]));
        match self.favoured("combine", 11) {
            0 => schema["not"] = self.beside(place),
            1 | 2 => {
                schema["if"] = self.beside(place);
                for keyword in self.random.some(&["then", "else"], 2) {
                    schema[keyword] = self.beside(place);
                }
            }
            3 | 4 => schema["allOf"] = (0..count).map(|_| self.beside(place)).collect(),
            5 if place.first_target < DEFINITIONS => schema["$ref"] = self.target(place).into(),
            6 | 7 if place.theme == Theme::Object => {
                schema[union] = (0..count).map(|_| self.tagged(place)).collect();
            }
            _ => schema[union] = (0..count).map(|_| self.beside(place)).collect(),
        }
    }

    fn tagged(&mut self, place: Place) -> Value {
        let mut branch = Some(self.beside(place)).filter(Value::is_object).unwrap_or(json!({}));
        let most = self.random.pick(&[1, 1, 2]);
        branch["properties"]["t"] = json!({"enum": self.random.some(&STRINGS[..4], most)});
        if !self.random.one_in(10) {
            branch["required"] = json!(["t"]);
        }
        branch
    }
}
