- name: place_order
  description: Place an order.
  inputSchema:
    type: object
    properties:
      lines:
        type: array
        minItems: 1
        maxItems: 3
        items:
          type: object
          properties:
            sku: { type: string, pattern: '^[A-Z]{2}-\d+$' }
            quantity: { type: integer, minimum: 1, maximum: 9, default: 1 }
          required: [sku]
      payment:
        type: object
        properties:
          amount: { $ref: "_shared.yaml#/$defs/Money" }
        required: [amount]
        oneOf:
          - properties: { by: { const: card }, last_four: { type: string, minLength: 4, maxLength: 4 } }
            required: [by, last_four]
          - properties: { by: { const: invoice }, email: { type: string, format: email } }
            required: [by, email]
      when:
        anyOf: [{ enum: [now, tonight] }, { type: integer }, { type: "null" }]
      spot:
        type: array
        prefixItems: [{ type: number, minimum: -90, maximum: 90 }, { type: number }]
        items: false
        minItems: 2
      tip: { type: number, exclusiveMinimum: 0, multipleOf: 0.05 }
      coupons: { type: array, items: { type: string }, uniqueItems: true }
      labels: { type: object, additionalProperties: { type: string } }
      metadata: { type: object }
    required: [lines]
  outputSchema:
    type: object
    properties:
      id: { type: integer }
      total: { $ref: "_shared.yaml#/$defs/Money" }
      refund: { $ref: "_shared.yaml#/$defs/Money" }
      reason: { type: string }
    required: [id, total]
    dependentRequired: { refund: [reason] }

- name: edit_order
  description: Change an order.
  inputSchema:
    type: object
    properties:
      note: { type: [string, "null"] }
      owner: { type: [string, "null"], default: null }
      urgent: { type: boolean, default: true }

- name: track
  inputSchema:
    type: object
    properties:
      order: { type: integer }
      parcel: { type: string }
      by: { enum: [air, sea] }
      since: { type: string, format: date-time, pattern: "^2" }
    oneOf: [{ required: [order] }, { required: [parcel] }]
    if: { properties: { by: { const: air } }, required: [by] }
    then: { properties: { flight: { type: string } }, required: [flight] }

- name: count
  inputSchema:
    type: object
    properties:
      where: { $ref: "#/$defs/Filter" }
      notify:
        anyOf:
          - { title: Room, properties: { room: { type: string } }, required: [room] }
          - { title: Desk, properties: { desk: { type: integer } }, required: [desk] }
    additionalProperties: { type: boolean }
    $defs:
      Filter:
        oneOf:
          - { properties: { not: { $ref: "#/$defs/Filter" } }, required: [not] }
          - { properties: { all: { type: array, items: { $ref: "#/$defs/Filter" } } }, required: [all] }
          - { properties: { tag: { type: string } }, required: [tag] }

- name: ping
