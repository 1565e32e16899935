$defs:
  Repo:
    description: A repository.
    properties:
      owner: { type: string }
      name: { type: string, pattern: "^[a-z]+$" }
      visibility: { enum: [public, private], default: public }
      topics: { type: array, items: { type: string }, uniqueItems: true }
      fork_of: { $ref: "#/$defs/Repo" }
    required: [owner, name]
  Issue:
    properties:
      number: { type: integer, minimum: 1 }
      state: { enum: [open, closed] }
    required: [number, state]
