description: The state tells how many tokens the run has used.
symptom: React's update-depth error is in the console, and the page looks fine.

turns:
  - steps:
      - patch: [{op: add, path: /tokens, value: 900}]
      - say: Done counting.

expect:
  console_errors: 0
