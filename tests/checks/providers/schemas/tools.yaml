# Shapes that real toolsets seldom have, and that each need rewriting for some provider.
- name: berths.book/v2
  description: Books a berth.
  inputSchema:
    type: object
    required: [vessel]
    properties:
      vessel: {type: string, minLength: 2, maxLength: 40, description: The vessel's name.}
      nights: {type: integer, minimum: 1, maximum: 30, default: 1}
      draught: {type: number, exclusiveMinimum: 0, multipleOf: 0.25}
      quay: {enum: [north, south, null], default: null}
      callsign: {type: string, pattern: "^[A-Z]{4}[0-9]?$"}
      papers: {type: string, format: uri}
      crew: {type: array, items: {type: string}, minItems: 2, uniqueItems: true}
- name: 2nd opinion
  inputSchema:
    type: object
    properties:
      $filter: {type: string, maxLength: 20}
      tags[]: {type: array, items: {type: string}}
- name: rename
  description: Null clears the label, and leaving it out keeps it.
  inputSchema: {type: object, properties: {label: {type: string, nullable: true}}}
- name: draw
  description: A union at the root.
  inputSchema:
    type: object
    properties: {layer: {type: integer}}
    oneOf:
      - title: Circle
        required: [kind, radius]
        properties: {kind: {const: circle}, radius: {type: number, minimum: 0}}
      - required: [kind, side]
        properties: {kind: {const: square}, side: {type: integer}, filled: {type: boolean}}
- name: find
  description: One of two keys.
  inputSchema:
    type: object
    properties: {id: {type: integer}, slug: {type: string}}
    oneOf: [{required: [id]}, {required: [slug]}]
- name: ship
  description: Conditionals and dependencies.
  inputSchema:
    type: object
    required: [by]
    properties:
      by: {enum: [sea, air]}
      insured: {type: boolean}
      worth: {type: number}
    dependentRequired: {insured: [worth]}
    if: {properties: {by: {const: sea}}}
    then: {required: [port], properties: {port: {type: string}}}
    else: {properties: {airport: {type: string}}}
- name: extend
  description: Inheritance through allOf.
  inputSchema:
    $defs:
      Named: {type: object, required: [name], properties: {name: {type: string, maxLength: 50}}}
    allOf:
      - $ref: "#/$defs/Named"
      - properties:
          name: {minLength: 2}
          owner: {$ref: "#/$defs/Named", description: Who owns it.}
          agent:
            allOf: [{$ref: "#/$defs/Named"}, {properties: {phone: {type: string}}}]
- name: filter
  description: A recursive union.
  inputSchema:
    type: object
    required: [where]
    properties: {where: {$ref: "#/$defs/Clause", description: What to match.}}
    $defs:
      Clause:
        oneOf:
          - type: object
            required: [op, field]
            properties: {op: {const: has}, field: {type: string}, fuzzy: {type: boolean}}
          - type: object
            required: [op, of]
            properties:
              op: {enum: [and, or]}
              of: {type: array, items: {$ref: "#/$defs/Clause"}}
- name: outline
  description: A root that contains itself.
  inputSchema:
    type: object
    required: [text]
    properties: {text: {type: string}, children: {type: array, items: {$ref: "#"}}}
- name: notify
  description: Unions without tags, some of which overlap.
  inputSchema:
    type: object
    required: [to]
    properties:
      to:
        anyOf:
          - {type: object, required: [email], properties: {email: {type: string}, cc: {type: string}}}
          - {type: object, required: [phone], properties: {phone: {type: string}, text: {type: boolean}}}
      delay: {oneOf: [{type: integer, maximum: 10}, {type: number, minimum: 5}]}
      level: {enum: [1, high, true]}
      payment:
        type: object
        properties: {memo: {type: string}}
        oneOf:
          - {required: [card], properties: {card: {type: string}, cvc: {type: integer}}}
          - {required: [iban], properties: {iban: {type: string}}}
- name: plot
  description: Tuples.
  inputSchema:
    type: object
    properties:
      point: {type: array, prefixItems: [{type: number}, {type: number}], items: false, minItems: 2}
      row: {type: array, prefixItems: [{type: string}], items: {type: integer}}
      marks: {type: array, items: {type: integer}, contains: {const: 7}}
      colour: {type: string, not: {const: quay}}
- name: store
  description: Maps and free-form values.
  inputSchema:
    type: object
    properties:
      counts: {type: object, additionalProperties: {type: integer, minimum: 0}, maxProperties: 3}
      headers: {type: object, patternProperties: {"^x-": {type: string}}, additionalProperties: false}
      env: {type: object, propertyNames: {pattern: "^[A-Z]+$"}}
      anything: {}
  title: Store
  annotations: {readOnlyHint: false, idempotentHint: true}
  icons: [{src: "https://example.com/store.png"}]
  _meta: {team: harbour}
  outputSchema: {type: object, properties: {stored: {type: boolean}}}
- name: stamp
  description: Patterns with and without a portable form.
  inputSchema:
    type: object
    properties:
      month: {type: string, pattern: '^\d{4}/\d{2}$'}
      word: {type: string, pattern: '\bquay\b'}
      other: {type: string, not: {pattern: quay}}
      either: {oneOf: [{type: string, pattern: a}, {type: string, pattern: q}]}
      marks: {type: object, patternProperties: {list: {type: integer}}, additionalProperties: false}
- name: nest
  description: Bounds within a recursion, which some providers get only as a quoted schema.
  inputSchema:
    type: object
    required: [crate]
    properties: {crate: {$ref: "#/$defs/Crate"}}
    $defs:
      Crate:
        type: object
        required: [code]
        properties:
          code: {type: string, pattern: '^\w+$'}
          inner: {$ref: "#/$defs/Crate"}
- name: ping
