$defs:
  Money:
    type: object
    properties:
      cents: { type: integer, minimum: 0 }
      currency: { enum: [EUR, NOK], default: EUR }
    required: [cents]
