# One of each kind of generated type, under names that Rust or its prelude also uses.
- name: get_tide
  description: Has the name of a tool in the other toolset.
- name: option
  description: |
    Text that would be a [link], an <element>, https://example.com or a doctest:

        indented
    ```
    fenced
    ```
    - a list
    that goes on
  inputSchema:
    type: object
    properties:
      gen: { type: string, pattern: "^[A-Z]{3}$" }
      self: { type: [string, "null"], format: date }
      type: { enum: [Some, None, Ok, Err, Self] }
      result: { properties: { ok: { type: boolean, default: true } } }
      vec: { type: array, items: { type: number, exclusiveMinimum: 0 }, minItems: 1, uniqueItems: true }
      string: { anyOf: [{ type: string }, { type: integer, multipleOf: 5 }] }
      box: { $ref: "#/$defs/Box" }
      default: { type: object, additionalProperties: { type: integer } }
      from: { type: array, prefixItems: [{ type: string }, { type: number }], items: false, minItems: 2 }
      into: { properties: { id: { const: 7 } }, additionalProperties: true }
      clone: { type: string, not: { const: none } }
      send: {}
    $defs:
      Box:
        properties: { inner: { $ref: "#/$defs/Box" } }
- name: pay
  inputSchema:
    type: object
    properties:
      method:
        oneOf:
          - properties: { kind: { const: card }, last_four: { type: string, minLength: 4, maxLength: 4 } }
            required: [kind, last_four]
          - properties: { kind: { const: transfer }, iban: { type: string } }
            required: [kind, iban]
      note: { type: string }
      author: { type: string }
    required: [method]
    dependentRequired: { note: [author] }
  outputSchema:
    type: object
    properties: { receipt: { type: string, format: uuid } }
    required: [receipt]
