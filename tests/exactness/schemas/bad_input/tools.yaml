- name: typed
  inputSchema:
    properties:
      text: { type: string }
      whole: { type: integer }
      real: { type: number }
      even: { type: number, multipleOf: 2 }
      texts: { type: array, items: { type: string } }
      unique: { type: array, uniqueItems: true }
      counts: { type: object, additionalProperties: { type: integer } }
      free: {}
      checked: { not: { type: string } }
      next: { $ref: "#" }
      nested_repeat: { type: string, pattern: "^(a+)+$" }
      not_backtracking: { type: string, not: { pattern: "^(a+)+\\1$" } }

# In each of these, `next` comes first and `last` settles the branch.
- name: late_tag
  inputSchema:
    oneOf:
      - { properties: { next: { $ref: "#" }, last: { const: a } }, required: [last] }
      - { properties: { next: { $ref: "#" }, last: { const: b } }, required: [last] }
- name: late_type
  inputSchema:
    anyOf:
      - { properties: { next: { $ref: "#" }, last: { type: integer } }, required: [last] }
      - { properties: { next: { $ref: "#" }, last: { type: boolean } }, required: [last] }
      - { properties: { next: { $ref: "#" }, last: { type: string } }, required: [last] }
- name: late_overlap
  inputSchema:
    oneOf:
      - { properties: { next: { $ref: "#" }, last: { type: string, pattern: a } } }
      - { properties: { next: { $ref: "#" }, last: { type: string, pattern: b } } }
- name: late_unevaluated
  inputSchema:
    anyOf:
      - { properties: { next: { $ref: "#" }, last: { type: integer } } }
      - { properties: { next: { $ref: "#" }, last: { type: string } } }
    unevaluatedProperties: false
