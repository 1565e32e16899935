name: sow
description: Sow a bed.
annotations: { destructiveHint: false }
inputSchema:
  type: object
  properties:
    crop: { type: string, minLength: 1, maxLength: 40 }
    rows: { type: integer, minimum: 1, maximum: 12, default: 2 }
    depth: { type: number, minimum: 0, maximum: 30, default: 1.5 }
    lot: { type: integer, minimum: 1, maximum: 18446744073709551615 }
    spacing: { enum: [10, 20, 40] }
    code: { type: string, pattern: '^[A-Z]-\d+$' }
    on: { type: string, format: date }
    bed:
      type: object
      properties:
        soil: { enum: [clay, loam], default: loam }
        corner: { type: array, prefixItems: [{ type: integer }, { type: integer }], minItems: 2, maxItems: 2 }
      additionalProperties: { type: string }
    care:
      type: array
      maxItems: 4
      items:
        oneOf:
          - { properties: { do: { const: weed } }, required: [do] }
          - { properties: { do: { const: feed }, dose: { $ref: "_common.jsonc#/$defs/Weight" } }, required: [do, dose] }
    until:
      anyOf: [{ const: frost }, { type: integer }, { const: [] }]
    near: { $ref: "#/$defs/Neighbour" }
    source:
      anyOf:
        - { title: Shop, properties: { shop: { type: string } }, required: [shop] }
        - { title: Swap, properties: { from: { $ref: "#/properties/source" } }, required: [from] }
    helpers: { type: array, items: { type: string }, uniqueItems: true }
    tree: { $ref: "#/$defs/Tree" }
    notes: { type: object }
  required: [crop]
  dependentRequired: { code: [lot] }
  $defs:
    Tree: { type: array, items: { $ref: "#/$defs/Tree" } }
    Neighbour:
      oneOf:
        - { properties: { plant: { type: string } }, required: [plant] }
        - { properties: { not: { $ref: "#/$defs/Neighbour" } }, required: [not] }
outputSchema:
  type: object
  properties:
    seeds: { type: integer }
    litres: { type: number }
  required: [seeds]
