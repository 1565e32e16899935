- name: hook
  inputSchema:
    properties:
      kind: { const: webhook }
      url: { type: string }
      version: { const: 2 }
      active: { const: true }
      note: { const: hello }
      headers: { type: object, patternProperties: { "^(.*)$": { type: string } } }
    required: [kind, url, version, active]
- name: survey
  inputSchema:
    $ref: "#/$defs/Wide"
    $defs:
      Wide:
        properties: { f0: { type: string }, f1: { type: string }, f2: { type: string }, f3: { type: string }, f4: { type: string }, f5: { type: string }, f6: { type: string }, f7: { type: string }, f8: { type: string }, f9: { type: string }, f10: { type: string }, f11: { type: string }, f12: { type: string }, f13: { type: string }, f14: { type: string }, f15: { type: string }, f16: { type: string }, f17: { type: string }, f18: { type: string }, f19: { type: string }, f20: { type: string }, f21: { type: string }, f22: { type: string }, f23: { type: string } }
- name: surveys
  inputSchema:
    properties:
      last:
        properties: { f0: { type: string }, f1: { type: string }, f2: { type: string }, f3: { type: string }, f4: { type: string }, f5: { type: string }, f6: { type: string }, f7: { type: string }, f8: { type: string }, f9: { type: string }, f10: { type: string }, f11: { type: string }, f12: { type: string }, f13: { type: string }, f14: { type: string }, f15: { type: string }, f16: { type: string }, f17: { type: string }, f18: { type: string }, f19: { type: string }, f20: { type: string }, f21: { type: string }, f22: { type: string }, f23: { type: string } }
