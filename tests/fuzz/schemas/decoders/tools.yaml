# Between them, these tools use every form of type and every way to choose a variant.
# Keys are short, so that mutation finds them.
- name: scalars
  inputSchema:
    properties:
      a: { type: string, minLength: 1, maxLength: 5 }
      b: { type: integer, minimum: 1, maximum: 100, default: 10 }
      c: { type: number, exclusiveMinimum: 0, maximum: 2.5 }
      d: { type: integer, minimum: 0, maximum: 18446744073709551615, multipleOf: 3 }
      e: { enum: [x, y, "é", 1, 2.5, null, [1], { a: 1 }] }
      f: { type: [string, "null"], format: date-time }
      g: { type: string, pattern: "^(?!b)[a-c]+\\d?$" }
      h: { type: boolean, default: true }
      a_key_that_is_longer_than_two_words: { enum: [on, off] }
    required: [a]
- name: collections
  inputSchema:
    properties:
      a: { type: array, items: { type: string }, minItems: 1, maxItems: 3 }
      b: { type: array, uniqueItems: true }
      c: { type: array, prefixItems: [{ type: integer }, { type: string }], items: false, minItems: 2 }
      d: { type: object, additionalProperties: { type: integer } }
      e: { type: object }
      f: { properties: { a: { type: integer, default: 1 } }, additionalProperties: true }
      g: { type: array, prefixItems: [{ type: boolean }], contains: { type: string }, unevaluatedItems: false }
- name: unions
  inputSchema:
    properties:
      a:
        oneOf:
          - { properties: { t: { const: x }, a: { $ref: "#" } }, required: [t] }
          - { properties: { t: { const: y }, b: { type: integer } }, required: [t, b] }
          - { properties: { t: { const: z } }, required: [t] }
      b:
        anyOf:
          - { properties: { a: { type: string } }, required: [a] }
          - { properties: { b: { $ref: "#" } }, required: [b] }
      c:
        oneOf:
          - { type: array, items: { type: integer } }
          - { type: array, items: { type: number } }
          - { type: string, maxLength: 2 }
          - { const: all }
- name: conditions
  inputSchema:
    properties:
      a: { enum: [x, y] }
      b: { type: integer, not: { const: 0 } }
      c: { type: object, patternProperties: { "^a": { type: string } }, propertyNames: { maxLength: 2 } }
    if: { properties: { a: { const: x } }, required: [a] }
    then: { properties: { d: { properties: { a: { type: string } } } }, required: [d] }
    else: { maxProperties: 2 }
    dependentRequired: { c: [b] }
