# Numbers near the edges of `i64`, `u64` and `f64`, which the random schemas leave out.
- name: integer_bounds_are_exact_beyond_2_to_the_53
  inputSchema: { properties: { n: { type: integer, exclusiveMinimum: 9007199254740992, maximum: 9007199254740993 } } }
  accepts: [{ n: 9007199254740993 }]
  refuses: [{ n: 9007199254740992 }, { n: 9007199254740994 }]
- name: a_fractional_bound_on_an_integer_is_rounded_inwards
  inputSchema: { properties: { n: { type: integer, minimum: 1.5, maximum: 9007199254740992.5 } } }
  accepts: [{ n: 2 }, { n: 9007199254740992 }]
  refuses: [{ n: 1 }, { n: 9007199254740993 }]
- name: bounds_can_ask_for_u64
  inputSchema: { properties: { n: { type: integer, minimum: 0, maximum: 18446744073709551615, default: 18446744073709551615 } } }
  accepts: [{}, { n: 18446744073709551614 }]
  refuses: [{ n: -1 }, { n: 18446744073709551616 }]
- name: listed_integers_are_never_rounded
  inputSchema: { properties: { n: { enum: [9007199254740993, 0.5] }, m: { enum: [-1, 18446744073709551615] } } }
  accepts: [{ n: 9007199254740993 }, { n: 0.5 }, { m: 18446744073709551615 }, { m: -1 }]
  refuses: [{ n: 9007199254740992 }, { m: 18446744073709551614 }]
- name: multiples_are_exact_in_decimal
  inputSchema: { properties: { n: { type: number, multipleOf: 0.01 } } }
  accepts: [{ n: 0.07 }, { n: 19.99 }]
  refuses: [{ n: 0.075 }]
