# What schema generators write, read as it is meant.
- name: jackson_refers_to_an_id_without_a_draft
  inputSchema:
    type: object
    properties:
      home: { type: object, id: "urn:jsonschema:Address", properties: { city: { type: string } } }
      work: { type: object, $ref: "urn:jsonschema:Address" }
  accepts: [{ work: { city: x } }]
  refuses: [{ work: { city: 1 } }]
- name: an_empty_type_is_absent
  inputSchema: { properties: { any: { type: "" }, object: { type: "", properties: { a: {} } } } }
  accepts: [{ any: 1, object: {} }]
  refuses: [{ object: 1 }]
- name: a_pattern_for_every_key_describes_a_map
  inputSchema:
    properties:
      map: { type: object, patternProperties: { ".*": { properties: { n: { type: integer, default: 1 } } } }, additionalProperties: false }
  accepts: [{ map: { "\n": {} } }]
  refuses: [{ map: { a: { n: x } } }]
- name: snake_case_is_geminis
  inputSchema:
    properties:
      pitch: { any_of: [{ type: STRING, max_length: 2 }, { ref: "#/defs/Hertz" }] }
      max_length: { type: INTEGER, enum: ["1", "2"] }
    defs: { Hertz: { type: INTEGER } }
    property_ordering: [pitch]
  accepts: [{ pitch: A, max_length: 2 }, { pitch: 440 }]
  refuses: [{ pitch: flat }, { pitch: true }, { max_length: "2" }, { max_length: 3 }]
- name: an_enum_beside_an_array_is_for_its_items
  inputSchema: { properties: { days: { type: array, enum: [mon, tue] } } }
  accepts: [{ days: [tue, mon] }, { days: [] }]
  refuses: [{ days: [wed] }, { days: mon }]
- name: a_discriminator_tags_its_branches
  inputSchema:
    properties:
      boat:
        oneOf: [{ $ref: "#/$defs/Punt" }, { $ref: "#/$defs/Skiff" }, { $ref: "#/$defs/Raft" }]
        discriminator: { propertyName: kind, mapping: { flat: Punt } }
        nullable: true
    $defs:
      Hull: { properties: { kind: { enum: [flat, Skiff] }, feet: { type: integer } } }
      Punt: { $ref: "#/$defs/Hull" }
      Skiff: { $ref: "#/$defs/Hull" }
      Raft: { properties: { kind: { const: logs } }, required: [kind] }
  accepts: [{ boat: { kind: flat } }, { boat: { kind: Skiff, feet: 9 } }, { boat: { kind: logs } }, { boat: null }]
  refuses: [{ boat: { feet: 9 } }, { boat: { kind: Punt } }, { boat: { kind: Raft } }]
- name: a_reference_finds_the_nearest_definition_of_its_name
  inputSchema:
    properties:
      a: { items: { $ref: "#/$defs/Item" }, $defs: { Item: { type: integer } } }
      b: { items: { $ref: "#/definitions/Item" }, $defs: { Item: { type: string } } }
      c: { $ref: "#/$defs/tide/Low" }
    $defs: { tide/Low: { const: 0 } }
  accepts: [{ a: [1], b: [x], c: 0 }]
  refuses: [{ a: [x] }, { b: [1] }, { c: 1 }]
- name: a_keyword_of_another_draft_is_enforced
  inputSchema:
    $schema: http://json-schema.org/draft-07/schema#
    properties: { pair: { prefixItems: [{ type: integer }], additionalItems: false } }
  accepts: [{ pair: [1] }]
  refuses: [{ pair: [x] }, { pair: [1, 2] }]
