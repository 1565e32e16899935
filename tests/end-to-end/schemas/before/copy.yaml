name: copy
inputSchema:
  properties:
    source: { type: string }
    destination: { type: string }
    sort: { enum: [-created, name] }
    step: { enum: [1M, 1h] }
    level: { enum: [low, high] }
    userId: { type: string }
    parcel: { enum: [box] }
  required: [source, destination]
