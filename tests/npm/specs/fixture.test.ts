// A title that has " => " must fail, with the words that follow in its first error.
import { HttpAgent } from "@ag-ui/client";
import { expect, test } from "agui-fixture/vitest";
import { afterEach, vi } from "vitest";

const status = { running: ".running", error: ".error", completed: ".completed" };
const ui = { status, actions: { retry: "button" } };
const say = (text: string) => ({ turns: [{ steps: [{ say: text }] }], expect: { text: { shows: text } } });

/** A component that shows the status and the reply. */
async function mount(agent: HttpAgent, { failed = "error", report = false } = {}) {
  const view = document.body.appendChild(document.createElement("main"));
  function show(status: "running" | "idle" | "error", text = "") {
    view.innerHTML = `<p class="${status === "error" ? failed : status}">Profile ${text}</p><button></button>`;
    if (report)
      (globalThis as { aguiFixture?: { ui(state: object): void } }).aguiFixture?.ui({ status, retry: true });
  }
  agent.subscribe({
    onRunStartedEvent: () => show("running"),
    onRunErrorEvent: () => show("error"),
    onRunFinishedEvent: ({ messages }) => show("idle", String(messages.at(-1)?.content)),
  });
  view.click();
  await agent.runAgent().catch(() => {});
}

// The pause outlasts the observer's own, as a slow clean-up does.
afterEach(async () => {
  vi.useRealTimers();
  document.body.replaceChildren();
  await new Promise((resolve) => setTimeout(resolve, 150));
});

for (const text of ["First reply", "Second reply"])
  test(`shows ${text}`, async ({ agui }) => {
    await mount(new HttpAgent({ url: await agui.attach(say(text)) }));
    await agui.expectPass();
  });

test("has a component that reports by itself", async ({ agui }) => {
  const agent = new HttpAgent({ url: agui.url("tool-failure") });
  agui.observer.attach(agent);
  await mount(agent, { report: true });
  await agui.expectPass();
});

test("takes selectors from the settings, under fake timers", async ({ agui }) => {
  await mount(new HttpAgent({ url: await agui.attach("tool-failure") }));
  vi.useFakeTimers();
  await agui.expectPass();
});

test("has no selectors => cannot see the status", async ({ agui }) => {
  await mount(new HttpAgent({ url: await agui.attach("tool-failure", { ui: {} }) }));
  await agui.expectPass();
});

test("has an old banner and no error of its own => the UI shows `idle`", async ({ agui }) => {
  document.body.innerHTML = '<p class="error">Your trial ends soon</p>';
  await mount(new HttpAgent({ url: await agui.attach("tool-failure", { ui }) }), { failed: "quiet" });
  await agui.expectPass();
});

test("fails after asking => came after the script's end", async ({ agui }) => {
  const agent = new HttpAgent({ url: await agui.attach("tool-failure") });
  await mount(agent);
  await agui.expectPass();
  await agent.runAgent().catch(() => {});
});

test("never asks => unmounted before it was judged", async ({ agui }) => {
  await mount(new HttpAgent({ url: await agui.attach("tool-failure") }));
});

test("leaves the next test a clean global", () => expect(Object(globalThis).aguiFixture).toBeUndefined());
