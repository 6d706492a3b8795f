// Keeps each event from the app until a test asks for it.

/** @param {Attached.Config} config @param {Attached.Clock} clock */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function createHold(config, clock) {
  let [holding, last] = [config.held, ""];
  /** @type {{until?: string, resolve(at: Attached.At): void} | undefined} */
  let asked;
  /** @type {((value?: unknown) => void)[]} */
  const waiting = [];
  const events = new WeakSet();

  function wake() {
    for (const resolve of waiting.splice(0)) resolve();
  }

  return {
    /** The reply's headers pass freely, and so does the close that follows a run's last event. @param {Attached.Step} step */
    async admit(step) {
      if (!step.at || step.status || JSON.stringify(step.at) === last) return;
      last = JSON.stringify(step.at);
      events.add(step);
      while (holding && !asked) await new Promise((resolve) => waiting.push(resolve));
    },
    /** @param {Attached.Step} step */
    drawn(step) {
      if (!asked || !step.at || !events.has(step) || (asked.until && asked.until !== step.at.type)) return;
      asked.resolve(step.at);
      asked = undefined;
    },
    /** Lets one step through, or all up to an event of this type. @param {string | undefined} until @param {number} ms */
    async next(until, ms) {
      if (!holding) throw new Error("No stream is held. Attach with `held`, and step before you release.");
      const drawn = new Promise((resolve) => {
        asked = { until, resolve };
      });
      wake();
      const at = await Promise.race([drawn, clock.sleep(ms)]);
      asked = undefined;
      if (!at) throw new Error(`No ${until ?? "further"} event came within ${ms / 1000} s.`);
      return at;
    },
    free() {
      holding = false;
      wake();
    },
  };
}
