// Takes the reference chat through cases: node main.mjs SERVER < jobs.json
//
// A job is {trial, case, bugs: [...], transport}. The user's part comes from the server's brief, and the verdicts
// stay there.
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { plant } from "./bugs.mjs";
import { openChat } from "./chat.mjs";
import { openPage } from "./page.mjs";

const AT_ONCE = 12;
const DURING_A_RUN = ["stop", "new-thread", "release"];

const server = process.argv[2];
const get = (path) => fetch(server + path).then((reply) => reply.json());
const observerSource = await fetch(`${server}/observer.js`).then((reply) => reply.text());

// The client logs each fault that it is sent.
console.warn = console.error = () => {};

async function take({ trial, case: id, bugs, transport }) {
  const brief = await get(`/trials/${trial}/cases/${id}`);
  const url = `${server}/trials/${trial}/agent-ui-debug-fixture/${id}`;
  const storage = new Map();
  const { ChannelAgent } = transport === "intelligence" ? await import("./channel.mjs") : {};

  function load() {
    const page = openPage(observerSource, storage);
    const observer = page.aguiFixture.create({ server, trial, case: id, root: page.root });
    return { page, observer, chat: openChat({ page, url, observer, bug: plant(bugs), ChannelAgent }) };
  }

  async function waitForTurn(action) {
    while (tab.chat.isWorking()) {
      if (DURING_A_RUN.includes(action) && (await get(`/results?trial=${trial}&case=${id}`)).results[0].gates)
        return;
      await sleep(10);
    }
  }

  let tab = load();
  for (const { action, value } of brief.user) {
    await waitForTurn(action);
    if (action === "reload") {
      await tab.page.unload();
      tab = load();
    } else if (action === "release") {
      await fetch(`${server}/trials/${trial}/gates/${value}`, { method: "POST" });
    } else {
      tab.chat.controls[action](value ?? brief.input);
    }
  }
  await waitForTurn();
  if (!(await tab.observer.done())) throw new Error(`The reports of ${trial} were not delivered.`);
}

const jobs = (await json(process.stdin)).values();
await Promise.all(
  Array.from({ length: AT_ONCE }, async () => {
    for (const job of jobs) await take(job);
  }),
);
process.exit(0); // The observers' deadlines would keep the process alive.
