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
  fills: [[{ map: { "\n": {} } }, { map: { "\n": { n: 1 } } }]]
  refuses: [{ map: { a: { n: x } } }]
