description: One order is looked up.
symptom: Its card is drawn twice.

turns:
  - steps:
      - call: {name: find_order, args: {number: 1042}}
      - checkpoint: looking
      - result: {content: {status: shipped}}

expect:
  checkpoints:
    looking: {elements: {target: .card, count: 1}}
