// As much of a browser page as the observer needs, so that one process can hold many.
import { runInNewContext } from "node:vm";

/** `storage` is the tab's Map, which outlives a reload. */
export function openPage(observerSource, storage) {
  const events = new EventTarget();
  const inFlight = new Set();
  const root = { innerText: "" };
  let unloaded = false;
  const window = {
    console,
    performance,
    setTimeout,
    clearTimeout,
    addEventListener: (type, listener) => events.addEventListener(type, listener),
    sessionStorage: {
      getItem: (key) => storage.get(key),
      setItem: (key, value) => unloaded || storage.set(key, value),
    },
    fetch(...request) {
      if (unloaded) return new Promise(() => {});
      const reply = fetch(...request);
      inFlight.add(reply);
      return reply;
    },
  };
  runInNewContext(observerSource, window);
  return {
    aguiFixture: window.aguiFixture,
    storage,
    root,
    show: (innerText) => Object.assign(root, { innerText }),
    /** What a browser does with an exception that nothing catches. */
    uncaught: () => events.dispatchEvent(new Event("error")),
    async unload() {
      events.dispatchEvent(new Event("pagehide"));
      unloaded = true;
      await Promise.allSettled(inFlight);
    },
  };
}
