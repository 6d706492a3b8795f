version: 1
cases: [cases]
agents: [default, support]
overrides:
  update_profile: {name: save_user, args: {id: 7}}
known_failures:
  - case: approval-required
    index: 1
    layer: adapter
    reason: The adapter ignores interrupts until the 3.2 release.
allow_origins: [https://app.example]
max_trials: 500
retention: 600
ui:
  input: input
  status: {running: .spinner, error: .error, completed: .success}
  actions: {retry: button.retry}
check:
  jobs: 1
  grace: 500ms
