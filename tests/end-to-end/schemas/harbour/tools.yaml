- name: tides.next
  description: The next high tide.
  inputSchema:
    properties: { port: { type: string, maxLength: 10 }, note: { type: string } }
    required: [port]
- name: book_berth
  inputSchema:
    properties: { berth: { type: integer, maximum: 9 } }
    required: [berth]
- name: plan
  description: When to sail.
  inputSchema:
    properties: { reason: { type: string }, hour: { type: integer, maximum: 23 }, crew: { type: integer } }
    required: [reason, hour]
- name: ledger
  inputSchema:
    properties: { fees: { type: object, additionalProperties: { type: number } } }
    required: [fees]
