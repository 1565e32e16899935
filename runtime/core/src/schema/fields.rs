//! The fields of a node by keyword, for the code that fills nodes in.

use super::{Format, Node, NodeId, Pattern, RareKeywords};
use crate::json::{Json, Kinds, Number, Text};
use crate::slim::PushAll;

/// A field of a node, by what it holds.
pub enum Field<'n> {
    Kinds(&'n mut Kinds),
    Flag(&'n mut bool),
    Values(&'n mut Option<Vec<Json>>),
    Number(&'n mut Option<Number>),
    Count(&'n mut Option<u64>),
    Pattern(&'n mut Option<Pattern>),
    Format(&'n mut Option<Format>),
    Keys(&'n mut Vec<Text>),
    KeysByKey(&'n mut Vec<(Text, Vec<Text>)>),
    Schema(&'n mut Option<NodeId>),
    Schemas(&'n mut Vec<NodeId>),
    SchemaByKey(&'n mut Vec<(Text, NodeId)>),
    SchemaByPattern(&'n mut Vec<(Pattern, NodeId)>),
}

/// A dot marks a field of [`RareKeywords`].
macro_rules! fields {
    ($($keyword:literal => $variant:ident($($field:ident)? $(.$rare:ident)?),)*) => {
        impl Node {
            pub(super) fn fields_mut(&mut self) -> impl Iterator<Item = (&'static str, Field<'_>)> {
                // Naming every field makes a new one a compile error until it has a keyword.
                let Self { $($($field,)?)* rare } = self;
                let RareKeywords { $($($rare,)?)* } = rare.keywords_mut();
                [$(($keyword, Field::$variant($($field)? $($rare)?))),*].into_iter()
            }

            pub fn field_mut(&mut self, keyword: &str) -> Option<Field<'_>> {
                match keyword {
                    $($keyword => Some(Field::$variant(&mut self$(.$field)? $(.$rare)?)),)*
                    _ => None,
                }
            }

            /// Gives `keyword` the value that it has in `from`, which is how `diff` makes one edit.
            #[inline]
            pub fn copy_keyword(&mut self, from: &Self, keyword: &str) {
                match keyword {
                    $($keyword => self$(.$field)? $(.$rare)?.clone_from(&from$(.$field)? $(.$rare)?),)*
                    _ => {}
                }
            }
        }
    };
}

fields! {
    "type" => Kinds(kinds),
    "impliesObject" => Flag(implies_object),
    "closes" => Flag(closes),
    "enum" => Values(values),
    "minimum" => Number(.minimum),
    "maximum" => Number(.maximum),
    "exclusiveMinimum" => Number(.exclusive_minimum),
    "exclusiveMaximum" => Number(.exclusive_maximum),
    "multipleOf" => Number(.multiple_of),
    "minLength" => Count(.min_length),
    "maxLength" => Count(.max_length),
    "pattern" => Pattern(.pattern),
    "format" => Format(.format),
    "prefixItems" => Schemas(.prefix_items),
    "items" => Schema(items),
    "minItems" => Count(.min_items),
    "maxItems" => Count(.max_items),
    "uniqueItems" => Flag(.unique_items),
    "contains" => Schema(.contains),
    "minContains" => Count(.min_contains),
    "maxContains" => Count(.max_contains),
    "unevaluatedItems" => Schema(.unevaluated_items),
    "properties" => SchemaByKey(properties),
    "required" => Keys(required),
    "patternProperties" => SchemaByPattern(.pattern_properties),
    "additionalProperties" => Schema(additional_properties),
    "propertyNames" => Schema(.property_names),
    "minProperties" => Count(.min_properties),
    "maxProperties" => Count(.max_properties),
    "dependentRequired" => KeysByKey(.dependent_required),
    "dependentSchemas" => SchemaByKey(.dependent_schemas),
    "unevaluatedProperties" => Schema(.unevaluated_properties),
    "allOf" => Schemas(all_of),
    "anyOf" => Schemas(any_of),
    "oneOf" => Schemas(.one_of),
    "not" => Schema(.not),
    "if" => Schema(.condition),
    "then" => Schema(.then),
    "else" => Schema(.otherwise),
}

impl Node {
    /// Every id of a subschema, in an order that only the keywords decide.
    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        let mut links = Vec::new();
        for (_, field) in self.fields_mut() {
            match field {
                Field::Schema(id) => links.push_all(id),
                Field::Schemas(ids) => links.push_all(ids),
                Field::SchemaByKey(ids) => links.push_all(ids.iter_mut().map(|(_, id)| id)),
                Field::SchemaByPattern(ids) => links.push_all(ids.iter_mut().map(|(_, id)| id)),
                _ => {}
            }
        }
        links.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_is_among_the_subschemas() {
        static ANY: crate::schema::Regex = crate::schema::Regex::dfa("", "");
        let mut node = Node::default();
        for ((_, field), id) in node.fields_mut().zip(0..) {
            match field {
                Field::Schema(link) => *link = Some(id),
                Field::Schemas(links) => links.push(id),
                Field::SchemaByKey(links) => links.push(("a".into(), id)),
                Field::SchemaByPattern(links) => links.push((Pattern::Static(&ANY), id)),
                _ => {}
            }
        }
        let mut subschemas = node.subschemas();
        subschemas.sort_unstable();
        assert_eq!(subschemas, Vec::from_iter(node.links_mut().map(|id| *id)));
    }
}
