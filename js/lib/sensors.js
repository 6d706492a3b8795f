// Tells the observer what an unchanged component receives and shows in jsdom.

/** Of several that show at once, the first is the status. @type {import("../types/common.js").Shown[]} */
const STATUSES = ["awaiting_approval", "running", "error", "stopped", "completed"];
const USER_EVENTS = ["focusin", "input", "click", "keydown", "submit"];

/** @param {Element | null} element @returns {boolean} */
const isShown = (element) =>
  !element || (getComputedStyle(element).display !== "none" && isShown(element.parentElement));

/** @param {string | undefined} selector */
const matches = (selector) =>
  [...(selector ? document.querySelectorAll(selector) : [])].filter(
    (element) => getComputedStyle(element).visibility !== "hidden" && isShown(element),
  );

/**
 * Reports the status after each change of the page, until `signal` aborts.
 * @param {AguiFixture.Observer} observer @param {import("../types/common.js").Ui} ui @param {AbortSignal} signal
 */
export function watchStatus(observer, { status: selectors = {}, actions = {}, after, input }, signal) {
  /** What matched before the user's first action, with its text then. It says nothing about a run. @type {Map<Element, unknown> | undefined} */
  let idle;
  function begin() {
    const all = Object.values(selectors).flatMap(matches);
    idle ??= new Map(all.map((element) => [element, element.outerHTML]));
  }
  function read() {
    const last = matches(after).at(-1);
    const isNew = (/** @type {Element} */ element) =>
      idle?.get(element) !== element.outerHTML &&
      (!last || last.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
    const [status = "idle", ...also] = STATUSES.filter(
      (name) => idle && matches(selectors[name]).some(isNew),
    );
    const usable = (/** @type {string | undefined} */ selector) =>
      selector ? matches(selector).some((element) => !element.matches(":disabled, [readonly]")) : undefined;
    const blind = STATUSES.filter((name) => !selectors[name]);
    observer.ui({ status, also, blind, retry: usable(actions.retry), editable: usable(input) });
  }
  // A malformed selector throws here, and not later inside the app's own events.
  for (const selector of [...Object.values(selectors), after, input, actions.retry]) matches(selector);
  const changes = new MutationObserver(read);
  changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  signal.addEventListener("abort", () => changes.disconnect());
  for (const type of USER_EVENTS) {
    document.addEventListener(type, begin, true);
    signal.addEventListener("abort", () => document.removeEventListener(type, begin, true));
  }
  read();
  return {
    /** A component may start a run with no action of the user's. */
    running() {
      idle ??= new Map();
      read();
    },
  };
}

/**
 * A `fetch` that shows the observer each event from `url` just before the app reads it.
 * @param {typeof fetch} inner @param {string} url @param {AguiFixture.Observer} observer @param {() => void} onRun
 * @returns {typeof fetch}
 */
export function tapping(inner, url, observer, onRun) {
  return async (resource, options) => {
    const address = resource instanceof Request ? resource.url : String(resource);
    if (!`${address.split("?")[0]}/`.startsWith(`${url}/`)) return inner(resource, options);
    const stream = observer.stream("wire");
    try {
      const reply = await inner(resource, options);
      if (!reply.body || !reply.headers.get("content-type")?.startsWith("text/event-stream")) {
        if (!reply.ok) onRun();
        stream.end();
        return reply;
      }
      onRun();
      return new Response(tapped(reply.body, stream), reply);
    } catch (error) {
      stream.end();
      throw error;
    }
  };
}

/** @param {ReadableStream<Uint8Array>} body @param {AguiFixture.Stream} stream */
function tapped(body, stream) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let rest = "";
  reader.closed.catch(stream.end);
  return new ReadableStream({
    cancel: (reason) => reader.cancel(reason).finally(stream.end),
    async pull(controller) {
      const { done, value } = await reader.read();
      if (done) {
        stream.end();
        return controller.close();
      }
      const frames = (rest + decoder.decode(value, { stream: true })).split(/\r?\n\r?\n/);
      rest = frames.pop() ?? "";
      for (const frame of frames) {
        // Some cases send frames that are not JSON on purpose.
        try {
          stream.event(JSON.parse([...frame.matchAll(/^data:(.*)/gm)].map((line) => line[1]).join("\n")));
        } catch {}
      }
      controller.enqueue(value);
    },
  });
}
