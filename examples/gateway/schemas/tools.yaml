- name: add_days
  description: The day of the year that comes some days after another.
  inputSchema:
    type: object
    properties:
      day: { type: integer, minimum: 1, maximum: 365 }
      days: { type: integer, minimum: 0, maximum: 3650 }
    required: [day, days]

- name: count_words
  description: Counts the words of a text.
  inputSchema:
    type: object
    properties:
      text: { type: string }
    required: [text]
