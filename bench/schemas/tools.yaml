- name: find_notes
  description: Searches the user's notes.
  inputSchema:
    type: object
    properties:
      text: { type: string, minLength: 1, maxLength: 400 }
      count: { type: integer, minimum: 1, maximum: 50, default: 5 }
      order: { type: string, enum: [best, newest, oldest] }
    required: [text]
    additionalProperties: false

- name: send_invoice
  description: Bills a customer.
  inputSchema:
    type: object
    properties:
      subject: { type: string, minLength: 1, maxLength: 120 }
      message: { type: string, maxLength: 1500 }
      customer_id: { type: integer, minimum: 1, maximum: 4000000000 }
      terms: { type: string, enum: [prepaid, on_receipt, net_30, net_60] }
      language: { type: string, enum: [en, de, fr, ja] }
      tax_rate: { type: number, minimum: 0, maximum: 1 }
      draft: { type: boolean }
      remind: { type: boolean }
      labels:
        type: array
        items: { type: string, minLength: 1, maxLength: 24 }
        maxItems: 8
      site:
        type: object
        properties:
          company: { type: string, minLength: 1, maxLength: 80 }
          town: { type: string, minLength: 1, maxLength: 50 }
          postcode: { type: string, minLength: 4, maxLength: 12 }
          latitude: { type: number, minimum: -90, maximum: 90 }
          longitude: { type: number, minimum: -180, maximum: 180 }
        required: [company, town, postcode, latitude, longitude]
        additionalProperties: false
      lines:
        type: array
        items:
          type: object
          properties:
            code: { type: string, minLength: 1, maxLength: 16 }
            work: { type: string, minLength: 1, maxLength: 100 }
            hours: { type: integer, minimum: 1, maximum: 500 }
            rate: { type: number, minimum: 0, maximum: 10000 }
            taxed: { type: boolean }
          required: [code, work, hours, rate, taxed]
          additionalProperties: false
        minItems: 1
        maxItems: 40
      footer: { type: string, maxLength: 300 }
    required: [subject, message, customer_id, terms, language, tax_rate, draft, remind, labels, site, lines]
    additionalProperties: false

- name: save_source
  description: Saves a file.
  inputSchema:
    type: object
    properties:
      file: { type: string, minLength: 1, maxLength: 1024 }
      source: { type: string, maxLength: 12000000 }
    required: [file, source]
    additionalProperties: false

- name: track_event
  description: Records an event with any details.
  inputSchema:
    type: object
    properties:
      event: { type: string, minLength: 1, maxLength: 60 }
      details: { type: object }
      previous: {}
    required: [event, details, previous]
    additionalProperties: false

- name: import_stock
  description: Loads a table of any length.
  inputSchema:
    type: object
    properties:
      rows:
        type: array
        items:
          type: object
          properties:
            part: { type: string, minLength: 1, maxLength: 16 }
            remark: { type: string }
            held: { type: integer, minimum: 0 }
            weight: { type: number, minimum: 0 }
          required: [part, remark, held, weight]
          additionalProperties: false
    required: [rows]
    additionalProperties: false
