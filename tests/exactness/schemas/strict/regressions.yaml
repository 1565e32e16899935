# Each of these once went wrong.
- name: a_key_that_only_an_if_names_is_evaluated
  inputSchema: { if: { properties: { c: { type: integer } } }, unevaluatedProperties: { type: string } }
  accepts: [{ c: 6 }, { c: x, d: x }]
  refuses: [{ c: null }, { d: 6 }]
- name: nothing_under_not_is_evaluated
  inputSchema:
    properties:
      list: { type: array, not: { type: string, items: true }, unevaluatedItems: { type: integer } }
  accepts: [{ list: [1] }]
  refuses: [{ list: [x] }]
- name: dependent_schemas_evaluate_no_item
  inputSchema:
    properties:
      list: { type: [array, object], dependentSchemas: { a: { items: true } }, unevaluatedItems: { type: integer } }
  accepts: [{ list: [1] }]
  refuses: [{ list: [x] }]
- name: a_default_that_contains_itself_through_a_union_builds
  inputSchema:
    properties: { node: { $ref: "#/$defs/node" } }
    $defs:
      node: { type: [object, string], properties: { next: { $ref: "#/$defs/node", default: {} } }, anyOf: [{ type: object }, { type: string }] }
  accepts: [{ node: {} }, { node: { next: x } }]
- name: a_recursive_default_that_ends_stays_absent
  inputSchema: { type: [object, "null"], properties: { next: { $ref: "#", default: { next: null } } } }
  accepts: [{}, { next: { next: null } }]
- name: a_float_can_exclude_integers
  inputSchema: { properties: { n: { type: number, not: { type: integer } } } }
  accepts: [{ n: 1.5 }]
  refuses: [{ n: 1 }, { n: 1.0 }]
- name: a_default_does_not_turn_one_variant_into_another
  inputSchema:
    anyOf:
      - { properties: { a: { type: integer } }, required: [a] }
      - { properties: { a: { type: integer, default: 1 } } }
  accepts: [{}, { a: 2 }]
- name: a_default_that_no_other_variant_notices_stays_absent
  inputSchema:
    anyOf:
      - { properties: { a: { type: string, maxLength: 1 } }, required: [a] }
      - { properties: { a: { type: string }, b: { type: integer, default: 1 } }, required: [a] }
  accepts: [{ a: long }, { a: long, b: 1 }]
- name: a_listed_fraction_beside_integers_is_held
  inputSchema:
    properties:
      n: { oneOf: [{ const: 0.5 }, { type: integer }] }
      m: { oneOf: [{ const: 9007199254740993 }, { type: number, maximum: 0 }] }
  accepts: [{ n: 0.5 }, { n: 1 }, { m: 9007199254740993 }, { m: -0.5 }]
  refuses: [{ n: 1.5 }, { m: 9007199254740992 }]
- name: a_default_stays_out_of_keys_that_its_pattern_misses
  inputSchema:
    patternProperties: { "^x": { properties: { b: { default: 1 } } } }
    additionalProperties: { properties: { c: {} } }
  accepts: [{ a: {} }]
- name: a_default_does_not_break_the_schema_of_a_pattern
  inputSchema:
    allOf:
      - additionalProperties: { properties: { b: { default: 1 } } }
      - patternProperties: { "^x": { maxProperties: 0 } }
  accepts: [{ x: {} }]
- name: a_short_value_in_place_of_a_boolean_is_named
  inputSchema:
    properties:
      flag: { type: boolean }
      flags: { type: array, items: { type: boolean } }
  says:
    - [{ flag: 1 }, "/flag: expected a boolean, got 1"]
    - [{ flags: [true, 0, 1] }, "/flags/1: expected a boolean, got 0"]
- name: a_string_passes_one_whole_branch
  inputSchema:
    properties:
      host:
        type: string
        maxLength: 12
        anyOf: [{ format: ipv4, pattern: "^10[.]" }, { format: ipv6 }, { pattern: "^[a-z]+$" }]
      address: { type: string, maxLength: 8, anyOf: [{ format: ipv4 }, { pattern: "^[a-z]+$" }] }
      both:
        type: string
        allOf: [{ anyOf: [{ pattern: a }, { pattern: b }] }, { anyOf: [{ pattern: c }, { pattern: d }] }]
      sized: { type: string, anyOf: [{ pattern: a, maxLength: 1 }, { pattern: b }] }
      negated: { type: string, not: { const: a }, anyOf: [{ pattern: a }, { pattern: b }] }
      single: { type: string, oneOf: [{ pattern: a }, { pattern: b }] }
  accepts:
    - { host: 10.0.0.1, both: ad, sized: a, negated: ab, single: a }
    - { host: "::1", both: cb, sized: bb }
    - { host: tide, address: 1.2.3.4 }
    - { address: tide }
  refuses:
    - { address: "::1" }
    - { address: 10.20.30.40 }
    - { host: 11.0.0.1 }
    - { host: 10.x }
    - { host: 10.100.100.100 }
    - { both: ab }
    - { both: cd }
    - { sized: aa }
    - { negated: a }
    - { single: ab }
- name: a_bounded_string_counts_code_points_at_any_size
  inputSchema:
    properties:
      few: { type: string, minLength: 2, maxLength: 3 }
      many: { type: string, minLength: 20, maxLength: 33 }
  accepts:
    - { few: 潮汐表, many: 潮汐表潮汐表潮汐表潮汐表潮汐表潮汐表潮汐 }
    - { few: "\n\n\n", many: abcdefghijklmnopqrstuvwxyzabcdef }
    - { many: abcdefghijklmnopqrstuvwxyzabcdefg }
  refuses:
    - { few: 潮 }
    - { few: 潮汐表潮 }
    - { few: "\n" }
    - { many: 潮汐表潮汐表潮汐表潮汐表潮汐表潮汐表潮 }
    - { many: abcdefghijklmnopqrstuvwxyzabcdefgh }
