# The agent's own output is kept. Read it before you commit the file, or replace it with --mask.
version: 1
description: "Made from an SSE capture."
input: Hello  # The captured prompts are left out.

# REVIEW: what the user does is inferred from the capture.
user: [send]

turns:
  - bare: true
    steps:
      - event: {"type": "RUN_STARTED", "threadId": "${threadId}", "runId": "${runId}"}
      - event: {"type": "TEXT_MESSAGE_START", "messageId": "m", "role": "assistant"}
      - event: {"type": "TEXT_MESSAGE_CONTENT", "messageId": "m", "delta": "Hello there"}
      - event: {"type": "TEXT_MESSAGE_END", "messageId": "m"}
      - event: {"type": "RUN_FINISHED", "threadId": "${threadId}", "runId": "${runId}"}

# REVIEW: proposed from the stream. Narrow it to what your UI must show.
expect:
  trace:
    - [request_received]
  ignore: ui_rendered
  ui: {status: [completed, idle]}
