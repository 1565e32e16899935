name: book
inputSchema:
  properties:
    id: { type: string, format: uuid }
    at: { type: string, format: date-time }
    links: { type: array, items: { type: string, format: uri }, maxItems: 2 }
    room: { type: number, minimum: 1 }
    seats: { type: number, default: 4 }
    price: { $ref: "#/$defs/Money" }
    guests:
      type: array
      items:
        properties:
          age: { type: [integer, "null"] }
    host: { anyOf: [{ type: string, format: uuid }, { type: boolean }] }
    keys: { type: object, additionalProperties: { type: string, format: uuid } }
    seating:
      properties: { side: { enum: [port, starboard] } }
      additionalProperties: { type: string, format: uuid }
    slot: { type: array, prefixItems: [{ type: string, format: date-time }, { type: integer }], minItems: 2, maxItems: 2 }
    floors: { type: object, additionalProperties: { type: string } }
    agent: { type: string, format: uuid, default: 00000000-0000-0000-0000-000000000000 }
    escort: { properties: { age: { type: integer } }, default: { age: 300 } }
    child: { properties: { age: { type: integer } }, default: { age: 7 } }
    mirrors: { type: array, uniqueItems: true, items: { type: string, format: uri }, default: ["http://a.example:99999"] }
    proxy: { anyOf: [{ const: auto }, { type: string, format: uri }], default: auto }
    relay: { anyOf: [{ const: auto }, { type: string, format: uri }], default: "http://a.example:99999" }
    payer: { oneOf: [{ type: string, format: uuid }, { const: me }] }
    rates: { type: array, items: { type: number, format: double, exclusiveMinimum: 0 } }
    hash: { type: integer, format: uint64, minimum: 0 }
    serial: { type: integer, format: uint64, minimum: 1, maximum: 9223372036854775807 }
    fares:
      type: array
      items:
        properties:
          kind: { enum: [flat, metered] }
          rate: { type: number }
          from: { type: string, format: date-time }
          waived: { type: [boolean, "null"] }
        required: [kind]
  required: [id]
  $defs:
    Money:
      properties:
        cents: { type: integer, minimum: 0 }
        currency: { type: string }
        note: { type: string }
      required: [cents, currency]
outputSchema:
  properties:
    id: { type: string, format: uuid }
    room: { type: integer, maximum: 99 }
  required: [id, room]
