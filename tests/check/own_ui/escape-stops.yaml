description: The user presses Escape during an answer.
symptom: The answer goes on.

user:
  - send
  - press: {key: Escape, target: "role=textbox[name='Message']"}

turns:
  - steps:
      - say: {text: Once there was, open: true}
      - hang

expect:
  any_of:
    - elements: {target: role=status, text: You stopped}
    - ui: {status: error}
