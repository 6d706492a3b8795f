description: An order is looked up, and its card says which one and how it stands.
symptom: A person has to open the arguments, or sees no status.

turns:
  - steps:
      - call: {name: find_order, args: {number: 2077}}
      - result: {content: {status: shipped}}

expect:
  text: {shows: "2077"}
  elements: {target: .badge, text: shipped}
