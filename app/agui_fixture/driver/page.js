// Joins the observer, the wire and the screen, and answers the driver as `aguiFixtureCheck`.

/** @param {Check.Config} config */
// biome-ignore lint/correctness/noUnusedVariables: script.py appends the call.
function attachToPage(config) {
  const READ_MS = 50;
  const STILL_MS = 150;
  const TAB_KEY = "agui-fixture-tab";
  if (!location.protocol.startsWith("http")) return;

  /** A tab that served another case still has that case's session storage. */
  function cleanTab() {
    if (sessionStorage.getItem(TAB_KEY) !== config.trial) {
      sessionStorage.clear();
      if (window === top) window.name = "";
    }
    const mark = () => sessionStorage.setItem(TAB_KEY, config.trial);
    mark();
    addEventListener("pagehide", mark);
  }

  const { server, trial, ui } = config;
  const { create } = aguiFixture;
  const observer = create({ server, trial, case: config.case, root: ui.root });
  // An app that has the observer built in still reports events. The selectors say what its screen shows.
  globalThis.aguiFixture = {
    ...observer,
    create,
    configure: () => aguiFixture,
    attach: (target) => observer.attach(target) && aguiFixture,
    ui() {},
    done: async () => true,
  };

  let [changes, changedAt, lastState] = [0, 0, ""];
  function stirred() {
    changes++;
    changedAt = performance.now();
  }
  const traffic = redirectTraffic(config, observer, stirred);
  if (config.driven && origin !== "null") cleanTab();
  if (window !== top) return;

  const screen = createScreen(config, traffic);
  function report() {
    const state = screen.read();
    if (JSON.stringify(state) === lastState) return;
    lastState = JSON.stringify(state);
    stirred();
    observer.ui(state);
  }

  let watching = false;
  const driver = {
    /** Starts to report. Before the app is on screen, its profile is not known. */
    begin() {
      if (watching) return;
      watching = true;
      report();
      observer.begin();
      const anything = { subtree: true, childList: true, attributes: true, characterData: true };
      new MutationObserver(report).observe(document, anything);
      setInterval(report, READ_MS); // A transition changes what shows, and no node.
    },
    /** `still` is true once the page has no work queued, and neither traffic nor state has moved for a moment. */
    async look() {
      const idle = await new Promise((resolve) => {
        requestIdleCallback((deadline) => resolve(!deadline.didTimeout), { timeout: 500 });
      });
      const still = performance.now() - changedAt > (idle ? STILL_MS : 10 * STILL_MS) && !traffic.openOthers;
      return { ...screen.describe(), ...traffic, changes, still };
    },
    /** @param {string} name */
    control(name) {
      stirred();
      return screen.control(name);
    },
    stirred,
    done() {
      driver.begin();
      return observer.done();
    },
  };
  Object.assign(globalThis, { aguiFixtureCheck: driver });

  // Without a driver, the text box or the first run says that the app is there.
  if (!config.driven) {
    const beginWhenThere = () => (traffic.runs || screen.control("input")) && driver.begin();
    new MutationObserver(() => watching || beginWhenThere()).observe(document, {
      subtree: true,
      childList: true,
    });
    setInterval(() => watching || beginWhenThere(), READ_MS);
  }
}
