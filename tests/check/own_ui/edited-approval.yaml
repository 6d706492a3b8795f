description: The user edits the title of a report, and then approves it.
symptom: The report is filed under the title that the agent proposed.

user:
  - send: File my expenses
  - click: role=button[name="Edit"]
  - fill: {target: "role=textbox[name='Title']", text: April}
  - click: text=Approve

turns:
  - steps:
      - call: {name: submit_report, args: {title: March}}
  - when: {kind: tool-result}
    steps:
      - say: The report is filed.

expect:
  calls: {method: POST, path: /api/reports, body_has: April, count: 1}
