- name: bill
  inputSchema:
    properties:
      billing: { title: Address, description: Who pays., properties: { city: { type: string } }, required: [city] }
      rota: { title: Rota, type: array, items: { type: string }, contains: { const: mon } }
- name: ship
  inputSchema:
    properties:
      from: { title: Address, description: The sender., properties: { city: { type: string } }, required: [city] }
      to: { title: Address, description: The receiver., properties: { city: { type: string } }, required: [city] }
      rota: { title: Rota, type: array, items: { type: string }, contains: { const: sun } }
- name: visit
  inputSchema:
    properties:
      address: { title: Address, description: Where to go., properties: { city: { type: string, maxLength: 3 } }, required: [city] }
