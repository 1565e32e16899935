# What sets the drafts apart.
- name: draft4_bounds_are_made_exclusive_by_a_flag
  inputSchema: { $schema: "http://json-schema.org/draft-04/schema#", minimum: 1, exclusiveMinimum: true, maximum: 3, exclusiveMaximum: false }
  accepts: [1.5, 3, x]
  refuses: [1, 3.5]
- name: draft4_has_no_later_keywords
  inputSchema: { $schema: "http://json-schema.org/draft-04/schema#", contains: { type: string }, propertyNames: { maxLength: 1 }, maxItems: 1 }
  accepts: [[1], { long: 1 }]
  refuses: [[1, 2]]
- name: draft4_names_schemas_with_id
  inputSchema:
    $schema: "http://json-schema.org/draft-04/schema#"
    id: "http://example.com/four/root.json"
    type: array
    items: [{ $ref: "#whole" }, { $ref: text.json }]
    additionalItems: false
    definitions: { a: { id: "#whole", type: integer }, b: { id: text.json, type: string } }
  accepts: [[], [1, x]]
  refuses: [[x], [1, 1], [1, x, 1]]
- name: draft4_dependencies_take_both_forms
  inputSchema: { $schema: "http://json-schema.org/draft-04/schema#", dependencies: { a: [b], c: { maxProperties: 1 } } }
  accepts: [{ a: 1, b: 1 }, { c: 1 }]
  refuses: [{ a: 1 }, { c: 1, b: 1 }]
- name: draft6_has_contains_but_no_conditionals
  inputSchema: { $schema: "http://json-schema.org/draft-06/schema#", contains: { const: 1 }, minContains: 2, if: true, then: false }
  accepts: [[1], x]
  refuses: [[], [2]]
- name: draft7_ignores_what_stands_beside_a_reference
  inputSchema:
    $schema: "http://json-schema.org/draft-07/schema#"
    items: { $ref: "#/definitions/text", maxLength: 1, $id: "http://example.com/ignored" }
    definitions: { text: { type: string } }
  accepts: [[long]]
  refuses: [[1]]
- name: draft2019_applies_what_stands_beside_a_reference
  inputSchema: { $schema: "https://json-schema.org/draft/2019-09/schema", $ref: "#text", maxLength: 1, $defs: { a: { $anchor: text, type: string } } }
  accepts: [x]
  refuses: [long, 1]
- name: draft2019_contains_evaluates_no_item
  inputSchema: { $schema: "https://json-schema.org/draft/2019-09/schema", items: [{ type: string }], contains: { type: string }, unevaluatedItems: false }
  accepts: [[x]]
  refuses: [[x, y], []]
- name: draft2019_additional_items_evaluates_the_rest
  inputSchema: { $schema: "https://json-schema.org/draft/2019-09/schema", allOf: [{ items: [true], additionalItems: { type: integer } }], unevaluatedItems: false, prefixItems: [false] }
  accepts: [[x, 1]]
  refuses: [[x, y]]
- name: draft2020_contains_evaluates_its_items
  inputSchema: { $schema: "https://json-schema.org/draft/2020-12/schema", contains: { type: string }, unevaluatedItems: false }
  accepts: [[x, y]]
  refuses: [[x, 1]]
- name: a_resource_keeps_its_own_draft
  inputSchema:
    $ref: "urn:example:old"
    $defs: { old: { $id: "urn:example:old", $schema: "http://json-schema.org/draft-07/schema#", dependencies: { a: [b] }, dependentRequired: { b: [c] } } }
  accepts: [{ a: 1, b: 1 }]
  refuses: [{ a: 1 }]
- name: a_draft4_resource_is_named_by_its_own_keyword
  inputSchema:
    $ref: "urn:example:four"
    $defs: { old: { id: "urn:example:four", $schema: "http://json-schema.org/draft-04/schema#", minimum: 1, exclusiveMinimum: true } }
  accepts: [2]
  refuses: [1]
