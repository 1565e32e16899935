$id: "https://example.com/schemas/tree"
type: object
properties: { size: { type: integer }, kids: { $ref: "_forest.yaml#forest" } }
required: [size]
