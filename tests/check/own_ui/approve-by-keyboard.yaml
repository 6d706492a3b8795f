description: The user writes, and approves a report, with the keyboard alone.

user:
  - fill: {target: "role=textbox[name='Message']", text: File my expenses}
  - press: Enter
  - press: {key: Enter, target: "role=button[name='Approve']"}

turns:
  - steps:
      - call: {name: submit_report, args: {title: March}}
  - when: {answer: approved}
    steps:
      - say: The report is filed.

expect:
  calls: {path: /api/reports, count: 1}
