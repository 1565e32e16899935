- name: convert_length
  description: Converts a length from one unit to another.
  inputSchema:
    type: object
    required: [value, from, to]
    properties:
      value: { type: number, minimum: 0, maximum: 1000000000000 }
      from: { $ref: "#/$defs/unit" }
      to: { $ref: "#/$defs/unit" }
    $defs:
      unit: { type: string, enum: [metre, kilometre, foot, mile] }
  outputSchema:
    type: object
    required: [value]
    properties:
      value: { type: number }

- name: colour_swatch
  description: Draws one pixel of a colour.
  inputSchema:
    type: object
    required: [colour]
    properties:
      colour: { type: string, pattern: "^#[0-9a-fA-F]{6}$", description: "Such as #ff8800." }

- name: wait
  description: Waits, and reports how long it has waited.
  inputSchema:
    type: object
    properties:
      tenths: { type: integer, minimum: 1, maximum: 6000, default: 10, description: Tenths of a second. }
