description: The agent points at an order.
symptom: The agent says that it has marked the row, and no row is marked.

turns:
  - steps:
      - call: {name: highlight_order, args: {number: 1042}}
  - steps:
      - say: I have marked it.

expect:
  elements: {target: li.marked, count: 1, text: "#1042"}
