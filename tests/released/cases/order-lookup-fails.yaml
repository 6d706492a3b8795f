version: 1
description: The order lookup fails, and the agent says so.
symptom: The order card spins for ever.
input: Where is order 1042?

tool:
  name: find_order
  args: {number: 1042}
  responses:
    - error: The warehouse is offline

turns:
  - steps:
      - say: Let me check.
      - call
      - execute: {takes: 200ms, failure: result}
      - say: I cannot reach the warehouse.

expect:
  ui: {status: [idle, completed, error]}
  text: {once: I cannot reach the warehouse.}
  page_errors: 0
