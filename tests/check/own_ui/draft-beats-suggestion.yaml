description: The user types a note during a run, and the agent then suggests one.
symptom: The suggestion replaces what the user typed.

user:
  - send
  - fill: {target: "#note", text: Call me}
  - release: typed

turns:
  - steps:
      - gate: typed
      - event: {type: CUSTOM, name: suggestion, value: Thank you for your order}
      - say: I have suggested a note.

expect:
  elements: {target: "#note", value: Call me}
