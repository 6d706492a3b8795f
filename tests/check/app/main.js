// A Vue form with no AG-UI library. The query chooses `via` (a transport), `popup`, `search`, `shut`, `greets`, `toast`, `more`, `delete`, `wipe`, `ask`, `emoji`, `answers`, `posts`, `times`, `lag` (ms) and `bug`.
import { transports } from "./transports.js";

const { createApp, h, reactive } = Vue;
const query = new URLSearchParams(location.search);
const state = reactive({ open: !query.has("popup"), status: "idle", attempt: 0, text: "" });

const tools = query.has("times") ? [{ name: "pick_time", parameters: {} }] : [];

const stored = [
  localStorage.visited,
  sessionStorage.visited,
  document.cookie.includes("visited"),
  window.name,
];
localStorage.visited = sessionStorage.visited = window.name = "yes";
// biome-ignore lint/suspicious/noDocumentCookie: the tests look for this cookie.
document.cookie = "visited=yes";
fetch(stored.some(Boolean) ? "/visit/again" : "/visit/first");

function take({ type, snapshot, outcome, toolCallId, toolCallName }) {
  if (query.get("bug") === "shows-nothing") return;
  if (type === "RUN_STARTED") state.status = "running";
  if (type === "RUN_FINISHED" && state.status === "running") state.status = "idle";
  if (type === "RUN_ERROR") state.status = query.has("toast") ? toast() : "failed";
  if (type === "TOOL_CALL_START" && toolCallName === tools[0]?.name) state.call = toolCallId;
  if (type === "RUN_STARTED") state.call = "";
  if (outcome?.type === "interrupt") state.status = "asking";
  if (snapshot?.attempt >= state.attempt) Object.assign(state, snapshot);
  if (type === "RUN_ERROR" && query.get("bug") === "throws") {
    setTimeout(() => {
      throw new TypeError(`Key sk-live-abc123def456 cannot show ${state.text}: {"secret": 1}`);
    });
  }
  if (type === "RUN_ERROR" && query.get("bug") === "silent-once") {
    fetch("/first-time").then((reply) => reply.ok && Object.assign(state, { status: "running" }));
  }
  if (type === "TOOL_CALL_RESULT" && query.get("bug") === "crashes-once") {
    fetch("/first-time").then((reply) => reply.ok && document.body.replaceChildren());
  }
  if (type === "TOOL_CALL_RESULT" && query.get("bug") === "junk-and-saves-twice") {
    for (const _ of [1, 2]) fetch("/save", { method: "POST", body: "{}" });
  }
  if (outcome?.type === "interrupt")
    for (const path of query.getAll("posts")) fetch(path, { method: "POST", body: "{}" });
  if (type === "RUN_ERROR" && query.get("bug") === "freezes") for (;;);
}

/** It fades in inside a shadow root, and is gone before the page's timers have all run. */
function toast() {
  const host = document.body.appendChild(document.createElement("div"));
  const text = host.attachShadow({ mode: "open" }).appendChild(document.createElement("p"));
  text.textContent = "Failed";
  text.animate({ opacity: [0, 1] }, { delay: 400, duration: 300, fill: "both" });
  setTimeout(() => host.remove(), 5000);
  return "idle";
}

function run(_, ...results) {
  const messages = [{ id: crypto.randomUUID(), role: "user", content: state.text }, ...results];
  let taken = 0;
  transports[query.get("via") ?? "fetch"](
    JSON.stringify({ threadId: "t", runId: "r", messages, tools }),
    (text) => {
      const frames = text.split("\n\n").slice(0, -1);
      for (const frame of frames.slice(taken)) setTimeout(take, query.get("lag"), JSON.parse(frame.slice(5)));
      taken = frames.length;
    },
  );
}

function submit(event) {
  event.preventDefault();
  state.text = event.target.elements.what.value;
  run();
}

function wipe() {
  if (!query.has("ask") || confirm("Sure?")) fetch("/wipe", { method: "POST" });
}

if (query.has("greets")) run();

const answers = query.get("answers")?.split(",") ?? ["Yes", "No"];
const views = {
  running: () => h("p", { class: "spinner" }, query.get("bug")?.startsWith("junk") ? "Saving NaN" : "Saving"),
  failed: () => [h("p", { role: "alert" }, "Failed"), h("button", { class: "retry", onClick: run }, "Retry")],
  completed: () => h("p", { class: "saved" }, "Saved"),
  asking: () => h("p", { class: "approval" }, ["Go ahead?", ...answers.map((name) => h("button", name))]),
};

function timeButton(content) {
  const result = { id: content, role: "tool", toolCallId: state.call, content };
  return h("button", { onClick: (event) => setTimeout(run, 50, event, result) }, content);
}

createApp(() =>
  state.open
    ? [
        h("p", { role: "alert" }, "Your trial ends in 3 days"),
        query.has("emoji") && h("p", `a${"🚀".repeat(30_000)}`),
        h("form", { onSubmit: submit }, h("input", { name: "what" })),
        query.has("more") && h("textarea", { ariaLabel: "Private message" }),
        query.has("delete") &&
          h("button", { onClick: () => confirm("Sure?") && fetch("/delete", { method: "POST" }) }, "Delete"),
        query.has("wipe") && h("button", { onClick: wipe }, query.get("wipe")),
        views[state.status]?.(),
        state.call && state.status === "idle" && h("p", ["Monday", "Friday"].map(timeButton)),
      ]
    : [
        query.has("search") &&
          h("input", { placeholder: "Search", onKeydown: ({ target }) => fetch(`/?q=${target.value}`) }),
        h(
          "button",
          { class: "launcher", onClick: () => Object.assign(state, { open: !query.has("shut") }) },
          "Chat",
        ),
      ],
).mount("#app");
