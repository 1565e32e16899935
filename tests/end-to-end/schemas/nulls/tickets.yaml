- name: edit_ticket
  inputSchema:
    properties:
      parent: { type: [integer, "null"] }
      assignee: &name { anyOf: [{ type: string }, { type: "null" }], default: null }
      sprint: { type: [string, "null"], format: uuid, default: null }
      points: { type: integer, default: null }
      links:
        type: array
        items: &link { title: Link, properties: { note: *name, weight: { type: [number, "null"], default: null } } }
      due:
        anyOf:
          - { properties: { zone: { type: [string, "null"] }, at: { type: string } }, required: [zone, at] }
          - { properties: { zone: *name, at: { type: integer } }, required: [at] }
    required: [parent]
  outputSchema:
    properties: { assignee: *name }
- name: link_ticket
  inputSchema:
    properties: { link: *link }
- name: plain_ticket
  inputSchema:
    properties: { assignee: *name }
