- name: list_directory
  title: List a directory
  description: Lists the entries of a directory, sorted by name.
  annotations: { readOnlyHint: true, openWorldHint: false }
  inputSchema:
    type: object
    properties:
      path: { type: string, minLength: 1, default: ".", description: Relative to the served directory. }
  outputSchema:
    type: object
    required: [entries]
    properties:
      entries: { type: array, items: { $ref: "#/$defs/entry" } }
    $defs:
      entry:
        type: object
        required: [name, kind]
        properties:
          name: { type: string }
          kind: { $ref: "#/$defs/kind" }
      kind: { type: string, enum: [file, directory, link, other] }

- name: read_file
  title: Read a file
  description: Reads a text file or an image of up to 1 MiB.
  annotations: { readOnlyHint: true, openWorldHint: false }
  inputSchema:
    type: object
    required: [path]
    properties:
      path: { type: string, minLength: 1, description: Relative to the served directory. }

- name: write_file
  title: Write a file
  description: Writes a text file, and makes the directories above it.
  annotations: { destructiveHint: true, idempotentHint: true, openWorldHint: false }
  inputSchema:
    type: object
    required: [path, content]
    properties:
      path: { type: string, minLength: 1, description: Relative to the served directory. }
      content: { type: string, maxLength: 250000 }
      overwrite: { type: boolean, default: false, description: Whether to replace a file that exists. }

- name: search_files
  title: Search files
  description: Finds the lines that hold some text, in every text file under a directory. Links are not followed.
  annotations: { readOnlyHint: true, openWorldHint: false }
  inputSchema:
    type: object
    required: [text]
    properties:
      text: { type: string, minLength: 1, maxLength: 200 }
      path: { type: string, minLength: 1, default: ".", description: Relative to the served directory. }
      limit: { type: integer, minimum: 1, maximum: 1000, default: 100 }
  outputSchema:
    type: object
    required: [hits, more, skipped]
    properties:
      hits: { type: array, items: { $ref: "#/$defs/hit" } }
      more: { type: boolean, description: Whether the limit left hits out. }
      skipped: { type: integer, description: How many files and directories could not be read as text. }
    $defs:
      hit:
        type: object
        required: [path, line, text]
        properties:
          path: { type: string }
          line: { type: integer }
          text: { type: string, description: The first 200 characters of the line. }
