- name: a_default_is_not_written_out
  inputSchema:
    properties:
      upstream: { properties: { retries: { type: integer, default: 5 }, scheme: { enum: [http, https], default: http } } }
      owner: { type: [string, "null"], default: null }
      type: { type: string, default: plain }
      rows: { type: array, items: { properties: { tags: { type: array, items: { type: string }, default: [new] } } } }
  accepts: [{}, { upstream: { retries: 3 } }, { upstream: { retries: 5, scheme: http } }, { rows: [{}, { tags: [new] }] }]
- name: a_null_that_a_rule_sees_is_kept
  inputSchema: { properties: { a: { type: [string, "null"], default: null } }, minProperties: 1 }
  accepts: [{ a: null }]
- name: plain_digits_go_back_digit_for_digit
  inputSchema:
    properties:
      real: { type: number }
      bounded: { type: number, minimum: 0 }
      guarded: { type: number, exclusiveMinimum: 0 }
      either: { anyOf: [{ type: integer }, { type: number }] }
      union: { type: [number, string] }
      nested: { type: object, additionalProperties: { type: array, items: { type: [number, "null"] } } }
      free: {}
    additionalProperties: { type: number }
  accepts:
    - { real: 42, bounded: 42, guarded: 42, union: 42, nested: { a: [42, null, 0.5] }, free: [42], other: 42 }
    - { real: 9007199254740992, either: 9007199254740993, free: 18446744073709551615 }
    - { real: 1.2345678901234568e20 }
  limits:
    - { real: 9007199254740993 }
    - { bounded: 9007199254740993 }
    - { guarded: 9007199254740993 }
    - { union: 9007199254740993 }
    - { nested: { a: [9007199254740993] } }
    - { other: 9007199254740993 }
    - { free: { id: 18446744073709551617 } }
- name: literals_keep_rusts_punctuation
  inputSchema:
    properties:
      "a :: b , c ! ( & d ) < e > ;": { type: string, pattern: "^a :: b , c ! \\( & d \\) < e > ; # \\[ x \\] => \\. y$" }
      word: { enum: ["rt :: text_traits ! (A , & RULES) ;", "}\n\n    pub fn ", "& [ 0 ]"], default: "& [ 0 ]" }
  accepts:
    - { "a :: b , c ! ( & d ) < e > ;": "a :: b , c ! ( & d ) < e > ; # [ x ] => . y" }
    - { word: "rt :: text_traits ! (A , & RULES) ;" }
    - { word: "}\n\n    pub fn " }
    - { word: "& [ 0 ]" }
  refuses: [{ "a :: b , c ! ( & d ) < e > ;": "a::b, c!(&d)<e>; #[x] => .y" }, { word: "&[0]" }]
- name: dependencies_need_no_draft
  inputSchema:
    properties: { card: {}, address: {}, gift: {}, note: {} }
    dependencies: { card: [address], gift: { required: [note] } }
  accepts: [{ card: 1, address: 1 }, { gift: 1, note: 1 }]
  refuses: [{ card: 1 }, { gift: 1 }]
- name: a_refusal_names_every_branch
  inputSchema:
    properties:
      depth: { anyOf: [{ const: auto }, { type: integer }] }
      size: { oneOf: [{ type: string, pattern: "^\\d+%$" }, { type: integer, minimum: 1 }] }
  says:
    - [{ depth: five }, '"auto" or an integer']
    - [{ depth: 1.5 }, '"auto" or an integer']
    - [{ size: "5" }, "or an integer"]
    - [{ size: 0 }, "a string"]
