$defs:
  forest: { $anchor: forest, type: array, items: { $ref: _tree.yaml } }
  "odd/name~ %": { type: boolean }
