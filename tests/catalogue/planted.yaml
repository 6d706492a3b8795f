# For each case: the planted bugs that it must catch, and the layer that it must blame for each.
# `a+b` plants two together. The bugs are described in tests/frontends/reference/bugs.mjs.
# The cases that need a browser have their bugs in tests/check/test_own_ui.py.
agent-missing-from-info: {crashes-without-agent: ui-update}
agent-not-found: {swallows-exceptions: ui-update}
approval-denied: {always-approves: approval-gate}
approval-granted: {answer-stays-local: request}
approval-legacy: {ignores-legacy-interrupt: request}
approval-required: {answers-itself: approval-gate}
approval-spent-by-failed-run: {keeps-spent-interrupt: request}
arguments-after-end: {busy-after-exception: ui-update, open-cards-spin: ui-update}
buffered-burst: {one-frame-per-read: ui-update}
closed-mid-text: {trusts-clean-close: ui-update}
context-forwarded: {context-once: request}
custom-event: {crashes-on-custom: ui-update}
cut-mid-arguments: {open-cards-spin: ui-update}
cut-mid-frame: {busy-after-exception: ui-update}
cut-mid-text: {swallows-exceptions: ui-update, busy-after-exception: ui-update}
empty-tool-args: {parses-empty-arguments: ui-update}
empty-tool-args-string: {parses-empty-arguments: ui-update}
error-then-continue: {busy-after-exception: ui-update}
events-after-finish: {busy-after-exception: ui-update}
follow-up-run-id: {reuses-run-id: request}
frontend-tool: {no-follow-up: request, double-follow-up: request}
frontend-tool-approved: {approved-tool-skipped: ui-update}
frontend-tool-loop: {resends-after-error: request}
frontend-tool-not-found: {blocks-on-unanswered: request}
frontend-tool-quick: {loses-early-result: request}
frontend-tool-throws: {handler-unguarded: ui-update}
frontend-tool-twice: {tool-runs-once: request}
http-401: {busy-after-exception: ui-update}
http-429: {swallows-exceptions: ui-update}
http-500: {swallows-exceptions: ui-update}
huge-history: {stops-updating: ui-update}
huge-text: {stops-updating: ui-update}
huge-tool-arguments: {stops-updating: ui-update}
human-tool-approved: {answer-stays-local: request}
human-tool-denied: {always-approves: request}
human-tool-waits: {answers-itself: approval-gate}
join-refused: {busy-after-exception: ui-update}
late-event-after-finish: {takes-late-event: active-attempt}
message-id-reused: {drops-known-ids: ui-update}
message-id-reused-around-tool: {drops-known-ids: ui-update}
missing-required-field: {busy-after-exception: ui-update, open-cards-spin: ui-update}
mixed-tools: {any-result-will-do: request}
null-optional-field: {refuses-null+busy-after-exception: ui-update}
parallel-interrupts: {resumes-after-first-answer: request}
parallel-tools: {second-call-wipes-text: ui-update}
reasoning: {waits-for-thinking-end: ui-update}
reasoning-empty-delta: {empty-delta-stalls: ui-update}
reasoning-never-closed: {thinks-until-end: ui-update}
reconnect-replays: {replays-onto-cache: ui-update}
reconnect-skips: {busy-after-exception: ui-update}
rejoin-repeats: {takes-repeated-deltas: ui-update, takes-repeats+swallows-exceptions: ui-update}
reload-with-answered-approval: {replay-keeps-prompts: ui-update}
reload-with-pending-approval: {replay-drops-prompts: request}
reload-with-pending-human-tool: {replay-drops-prompts+open-cards-spin: ui-update}
replay-multi-run-with-error: {stops-at-run-error: ui-update}
resume-result-for-earlier-call: {results-need-own-run: ui-update}
retry-after-failure: {takes-late-event: active-attempt}
run-error: {ignores-run-error: ui-update, busy-after-run-error: ui-update}
run-error-after-state: {error-needs-message: ui-update}
run-error-first: {error-needs-start: ui-update}
run-error-mid-call: {open-cards-spin: ui-update}
run-error-mid-text: {ignores-run-error: ui-update}
run-error-then-send: {error-sticks: ui-update, busy-after-run-error: request}
run-finished-with-open-step: {busy-after-exception: ui-update}
run-finished-with-open-text: {busy-after-exception: ui-update}
silent-gap: {short-timeout: ui-update}
silent-gap-then-cut: {swallows-exceptions: ui-update}
silent-gap-with-keepalive: {short-timeout: ui-update}
snapshot-copies-reasoning: {merges-snapshots: ui-update}
snapshot-mid-text: {freezes-after-snapshot: ui-update}
snapshot-omits-reasoning: {snapshot-must-have-reasoning: ui-update}
snapshot-omits-result: {open-cards-spin: ui-update}
snapshot-omits-tail: {freezes-after-snapshot: ui-update}
snapshot-renames-ids: {merges-snapshots: ui-update}
socket-drops: {fails-on-rejoin: ui-update}
socket-refused: {swallows-exceptions: ui-update}
sse-comments: {comments-are-events: ui-update}
sse-crlf: {lf-only+swallows-exceptions: ui-update}
sse-split-frames: {forgets-partial-frame: ui-update}
state-delta-bad-path: {bad-patch-hangs: ui-update}
state-delta-missing-array: {bad-patch-hangs: ui-update}
state-snapshot-replaces: {merges-state: request}
state-sync: {drops-state-deltas: request}
stop-answered-with-error: {stop-is-error: ui-update}
stop-drops-connection: {busy-after-exception: ui-update}
stop-mid-stream: {stop-discards-text: ui-update}
stop-then-send: {stop-lingers: ui-update}
text-after-tool: {repeats-text-after-tool: ui-update}
text-chunks: {drops-chunks: ui-update}
text-reply: {stays-busy: ui-update, doubles-text: ui-update}
thread-switch-mid-run: {one-message-list: ui-update}
thread-switch-with-approval: {prompt-follows: ui-update}
threads-401: {threads-are-required: ui-update}
threads-404: {threads-are-required: ui-update}
threads-409: {threads-are-required: ui-update}
tool-arguments-malformed: {parse-unguarded: ui-update}
tool-arguments-wrong-shape: {handler-unguarded: ui-update}
tool-before-approval: {runs-before-approval: approval-gate}
tool-call-left-open: {open-cards-spin: ui-update}
tool-calls-share-parent: {calls-hide-text: ui-update}
tool-error-in-snapshot: {ignores-tool-error: ui-update}
tool-error-result: {failed-cards-spin: ui-update}
tool-failure: {open-cards-spin: ui-update}
tool-in-progress: {idle-after-call: ui-update}
tool-parent-earlier: {calls-hide-text: ui-update}
tool-parent-later: {calls-hide-text: ui-update}
tool-success: {cards-ignore-results: ui-update}
unanswered-tool-call: {blocks-on-unanswered: request}
unknown-event: {refuses-unknown-types: ui-update}
utf8-split: {decodes-each-read: ui-update}
wrong-role: {busy-after-exception: ui-update}
