- name: files_refer_to_each_other
  inputSchema: { $ref: "shared/_forest.yaml#/$defs/forest" }
  accepts: [[], [{ size: 1, kids: [{ size: 2, kids: [] }] }]]
  refuses: [[{ size: 1, kids: [{ kids: [] }] }], {}]
- name: an_id_is_found_in_another_file
  inputSchema: { $id: "https://example.com/schemas/user", $ref: tree }
  accepts: [{ size: 1 }]
  refuses: [{ size: x }]
- name: a_pointer_is_unescaped
  inputSchema: { $ref: "./shared/../shared/_forest.yaml#/$defs/odd~1name~0%20%25" }
  accepts: [true]
  refuses: [1]
- name: an_id_moves_the_base_of_pointers_and_anchors
  inputSchema:
    prefixItems: [{ $ref: "#leaf" }, { $ref: "inner#leaf" }, { $ref: inner }]
    $defs:
      leaf: { $anchor: leaf, type: string }
      inner: { $id: inner, $ref: "#/$defs/leaf", $defs: { leaf: { $anchor: leaf, type: integer } } }
  accepts: [[x, 1, 1]]
  refuses: [[1], [x, x], [x, 1, x]]
- name: recursion_through_tuples_and_maps
  inputSchema:
    $ref: "#/$defs/pair"
    $defs:
      pair: { type: [array, "null"], prefixItems: [{ $ref: "#/$defs/map" }, { $ref: "#/$defs/pair" }], minItems: 2, maxItems: 2 }
      map: { type: object, additionalProperties: { $ref: "#/$defs/pair" } }
  accepts: [null, [{ a: [{}, null] }, [{}, null]]]
  refuses: [[{ a: [{}] }, null], [{}, [{}, 1]]]
- name: a_dynamic_reference_takes_the_outermost_anchor
  inputSchema:
    properties: { texts: { $ref: texts }, any: { $ref: list } }
    $defs:
      list: { $id: list, type: array, items: { $dynamicRef: "#item" }, $defs: { item: { $dynamicAnchor: item } } }
      texts: { $id: texts, $ref: list, $defs: { item: { $dynamicAnchor: item, type: string } } }
  accepts: [{ texts: [x], any: [1] }]
  refuses: [{ texts: [1] }]
- name: a_dynamic_reference_to_a_plain_anchor_is_static
  inputSchema:
    $ref: list
    $defs:
      item: { $dynamicAnchor: item, type: string }
      list: { $id: list, items: { $dynamicRef: "#item" }, $defs: { item: { $anchor: item, type: integer } } }
  accepts: [[1]]
  refuses: [[x]]
- name: a_recursive_reference_extends_a_tree
  inputSchema:
    $schema: "https://json-schema.org/draft/2019-09/schema"
    $recursiveAnchor: true
    $ref: tree
    unevaluatedProperties: false
    $defs: { tree: { $id: tree, $recursiveAnchor: true, type: object, properties: { kid: { $recursiveRef: "#" } } } }
  accepts: [{ kid: { kid: {} } }]
  refuses: [{ kid: { stray: 1 } }]
- name: a_recursive_reference_without_an_anchor_is_static
  inputSchema:
    $schema: "https://json-schema.org/draft/2019-09/schema"
    $recursiveAnchor: true
    $ref: tree
    unevaluatedProperties: false
    $defs: { tree: { $id: tree, type: object, properties: { kid: { $recursiveRef: "#" } } } }
  accepts: [{ kid: { stray: 1 } }]
  refuses: [{ stray: 1 }, { kid: 1 }]
- name: a_recursive_anchor_counts_only_at_the_root_of_a_resource
  inputSchema:
    $schema: "https://json-schema.org/draft/2019-09/schema"
    $ref: tree
    $defs:
      unused: { $recursiveAnchor: true, type: string }
      tree: { $id: tree, $recursiveAnchor: true, type: array, items: { $recursiveRef: "#" } }
  accepts: [[[]]]
  refuses: [[x]]
