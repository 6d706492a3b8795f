description: A backend tool with shared state, a frontend tool, and a report to approve.
input: Find my taxi receipts
user: [send, {send: Add the airport one}, {send: Submit March}, approve]
turns:
  - steps:
      - say: Let me look for those.
      - call: {name: search_receipts, args: {query: taxi}, chunks: 3}
      - result: {content: {receipts: [{merchant: City Cabs, amount: 18.5}, {merchant: Airport Express, amount: 42}]}}
      - patch: [{op: add, path: /expenses/-, value: {merchant: City Cabs, amount: 18.5}}]
      - say: I found two and filed the first.
  - steps:
      - call: {name: add_expense, args: {merchant: Airport Express, amount: 42}, chunks: 3}
  - when: {kind: tool-result}
    steps: [say: The airport ride is on your list.]
  - steps:
      - call: {name: submit_report, args: {title: March travel, total: 92}, chunks: 3}
  - when: {kind: tool-result}
    steps: [say: Finance has your report.]
expect: {laws: true}
