description: The user deletes an order from the shared state, and writes again.
symptom: The agent gets the order back.

user:
  - send
  - click: role=button[name="Delete 7"]
  - send: What is left?

turns:
  - steps:
      - state: {orders: ["7", "8"]}
  - when: {state: {orders: ["8"]}}
    steps:
      - state: ${request.state}

expect:
  elements: {target: "#orders li", count: 1}
