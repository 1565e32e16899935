# The tool in `before`, with members and values added and reordered.
name: copy
inputSchema:
  properties:
    destination: { type: string }
    source: { type: string }
    sort: { enum: [created, -created, name] }
    step: { enum: [1m, 1M, 1h] }
    level: { enum: [high, low] }
    user_id: { type: string }
    userId: { type: string }
    parcel: { enum: [box] }
    parcels: { type: array, items: { enum: [box, tube] } }
  required: [destination, source]
