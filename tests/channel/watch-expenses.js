// Reports for the expenses app, which has no observer of its own. The test runs this once the chat is on screen.
const SHOWN = {
  awaiting_approval: ".card.asking",
  running: ".card.working",
  error: ".notice.error",
  completed: ".card.done",
};
const box = document.querySelector("aside textarea");

// React keeps CopilotKit's core in a context above the chat.
let fiber = box[Object.keys(box).find((key) => key.startsWith("__reactFiber"))];
while (!fiber.memoizedProps?.value?.copilotkit) fiber = fiber.return;
aguiFixture.attach(fiber.memoizedProps.value.copilotkit);

new MutationObserver(() => {
  const [status = "idle", ...also] = Object.keys(SHOWN).filter((name) => document.querySelector(SHOWN[name]));
  const editable = !document.querySelector("aside textarea").disabled;
  // In a chat, the user tries again by sending again.
  aguiFixture.ui({ status, also, editable, retry: status === "error" && editable });
}).observe(document.body, { subtree: true, childList: true, attributes: true });
