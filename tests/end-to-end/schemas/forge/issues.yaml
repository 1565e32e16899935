- name: open_issue
  inputSchema:
    properties:
      repo: { $ref: "_common.yaml#/$defs/Repo" }
      title: { type: string }
    required: [repo, title]
  outputSchema: { $ref: "_common.yaml#/$defs/Issue" }
- name: close_issue
  inputSchema:
    properties:
      repo: { $ref: "_common.yaml#/$defs/Repo" }
      state: { enum: [open, closed] }
      branch: { type: string, pattern: "^(?!main$)[a-z]+$" }
    required: [repo]
  outputSchema: { $ref: "_common.yaml#/$defs/Issue" }
