// Reads what a person could perceive on the page, in the order of the page.
// biome-ignore-all lint/performance/useDomNodeTextContent: hidden text is no part of what a person perceives.

/** @param {Pick<Attached.Config, "ui">} config @param {{changed(): unknown, track: Attached.Clock["track"]}} clock */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function createScreen({ ui }, clock) {
  // Only a developer sees these. CopilotKit draws its banner on localhost and nowhere else.
  const DEVELOPER_ONLY = [
    "[data-testid=copilot-error-banner], cpk-web-inspector, .copilotKitDevConsole",
    "nextjs-portal, next-route-announcer, vite-error-overlay, #webpack-dev-server-client-overlay",
  ].join(", ");
  const UNREAD = `script, style, template, noscript, option, ${DEVELOPER_ONLY}`;
  const BUTTON = "button, summary, [role=button], input[type=submit], input[type=button], input[type=reset]";
  const FIELD = "input, textarea, select, [contenteditable]:not([contenteditable=false])";
  const BUSY = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])";
  const ROW = "tr, li, [role=row], [role=listitem]";
  // These events can change a style with no mutation.
  const RESTYLING = "focusin focusout input click load resize scroll beforetoggle animationend transitionend";
  const LONGEST = { text: 50_000, page: 20_000 };

  const hiding = new CSSStyleSheet();
  hiding.replaceSync(`${DEVELOPER_ONLY} { display: none !important }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, hiding];

  /** What each element gave at the last reading, until it or something in it changes. @type {WeakMap<Node, Attached.Seen[]>} */
  let known = new WeakMap();
  /** An attribute can restyle all that is inside its element. @type {WeakSet<Node>} */
  let restyled = new WeakSet();

  /** Whether nothing has happened that could have changed a style since the whole page was read. */
  let unchanged = false;
  function noteChange() {
    unchanged = false;
  }
  for (const type of RESTYLING.split(" "))
    for (const target of [window, document]) target.addEventListener(type, noteChange, true);

  const parentOf = (/** @type {any} */ node) =>
    node.assignedSlot ?? node.parentNode ?? node.host ?? node.defaultView?.frameElement;

  function forget(/** @type {Node} */ node) {
    for (let at = node; at; at = parentOf(at)) known.delete(at);
  }

  /** @param {MutationRecord[]} records */
  function take(records) {
    for (const { type, target, addedNodes } of records) {
      noteChange();
      forget(target);
      if (type === "attributes") restyled.add(target);
      else clock.changed();
      for (const node of addedNodes) awaitCode(node);
    }
  }

  /** A part of the app that loads on first use draws nothing until its code has come. @param {any} node */
  function awaitCode(node) {
    if (!node.matches?.("script[src]:not([nomodule]), link[rel=modulepreload], link[rel=stylesheet]")) return;
    const loading = new Promise((resolve) => {
      for (const type of ["load", "error"]) node.addEventListener(type, resolve);
    });
    if (document.readyState === "complete") clock.track(loading, 10_000);
  }

  const mutations = new MutationObserver(take);
  /** Each document and shadow root tells only of its own animations and mutations. @type {Set<Document | ShadowRoot>} */
  const roots = new Set();
  /** @param {Document | ShadowRoot} root */
  function watch(root) {
    if (roots.has(root)) return;
    roots.add(root);
    mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  watch(document);
  // A toast's shadow root has to be known before it is first read, or it would be read before it has faded in.
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    if (options.mode === "open") watch(root);
    return root;
  };
  const animations = () => [...roots].flatMap((root) => (root.isConnected ? root.getAnimations() : []));

  const flat = (/** @type {string | null | undefined} */ text) =>
    (text ?? "").replace(/\s+/g, " ").trim().slice(0, LONGEST.text);

  /** Ids and times differ between two runs, so they are left out. @param {string} text */
  function digest(text) {
    let hash = 0;
    for (const char of text.replace(/[\w:.-]*\d[\w:.-]*/g, (word) => (word.length > 9 ? "" : word)))
      hash = (hash * 31 + char.charCodeAt(0)) | 0;
    return (hash >>> 0).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] ?? "");
  }

  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  /** @type {Map<string, Uint8ClampedArray>} */
  const channels = new Map();
  /** A canvas reads every notation of a colour. @param {string} colour */
  function hueOf(colour) {
    if (paint && !channels.has(colour)) {
      paint.clearRect(0, 0, 1, 1);
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
      channels.set(colour, paint.getImageData(0, 0, 1, 1).data);
    }
    const [red = 0, green = 0, blue = 0] = channels.get(colour) ?? [];
    if (red > 120 && red > 1.8 * green && red > 1.6 * blue) return "red";
    return green > 100 && green > 1.5 * red && green > 1.1 * blue ? "green" : "other";
  }
  const isRed = (/** @type {string} */ colour) => hueOf(colour) === "red";

  /** @param {any} element */
  function nameOf(element) {
    const ids = element.getAttribute("aria-labelledby")?.split(" ") ?? [];
    const labelled = ids.map(
      (/** @type {string} */ id) => element.getRootNode().getElementById(id)?.textContent,
    );
    const own = element.matches(FIELD) ? element.labels?.[0]?.innerText : element.innerText;
    const value = element.matches("input[type=submit], input[type=button]") && element.value;
    const names = [labelled.join(" "), element.ariaLabel, own, value, element.alt, element.title];
    return flat([...names, element.placeholder].find((name) => name && flat(name)));
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  function isHidden(element, style) {
    if (style.display === "none" || style.opacity === "0" || style.contentVisibility === "hidden")
      return true;
    const placed = style.position === "fixed" || style.position === "absolute";
    if (style.display === "contents" || !(placed || style.overflowY !== "visible")) return false;
    const { width, height, left, right, bottom } = element.getBoundingClientRect();
    // A chart library measures its labels far above the page.
    if (placed && Number.parseFloat(style.top) < -5000 && bottom <= 0) return true;
    const clipped = style.overflowY !== "visible" && (width <= 1 || height <= 1);
    return clipped || (placed && width > 0 && (left >= innerWidth || right <= 0));
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Set<unknown>} animated */
  const isBusy = (element, style, animated) =>
    animated.has(element) ||
    (style.animationName !== "none" &&
      style.animationIterationCount.includes("infinite") &&
      style.animationPlayState !== "paused") ||
    element.matches(BUSY) ||
    (element.localName === "svg" && element.querySelector("[repeatCount=indefinite]") !== null);

  /** @param {any} element @returns {Iterable<Node>} */
  function childrenOf(element) {
    const inner = element.shadowRoot ?? (element.localName === "iframe" && element.contentDocument?.body);
    if (inner) watch(inner.getRootNode());
    const assigned = element.assignedNodes?.();
    return inner ? inner.childNodes : assigned?.length ? assigned : element.childNodes;
  }

  /** @typedef {{alarm?: boolean, listed?: boolean, collapsed?: boolean, inButton?: boolean, fresh?: boolean}} Context */

  /** @param {Element} top @param {Context} outer @param {Set<unknown>} animated @returns {Attached.Seen[]} */
  function readBlock(top, outer, animated) {
    /** @type {Attached.Seen[]} */
    const found = [];
    let [line, lineAlarm] = ["", false];
    /** @param {Element} element @param {Attached.Item} item @param {Context} context */
    const add = (element, item, { alarm, listed, collapsed }) =>
      found.push({ element, item: { alarm: alarm || undefined, listed, collapsed, ...item } });
    /** @type {Context} */
    let own = outer;
    function endLine() {
      if (flat(line)) add(top, { text: flat(line) }, { ...own, alarm: lineAlarm });
      [line, lineAlarm] = ["", false];
    }

    /** @param {any} element @param {Context} around */
    function visit(element, around) {
      if (element.matches(UNREAD)) return;
      const style = getComputedStyle(element);
      const fresh = around.fresh || restyled.has(element);
      if (element !== top && !["inline", "contents"].includes(style.display)) {
        endLine();
        const block = (!fresh && known.get(element)) || readBlock(element, { ...around, fresh }, animated);
        known.set(element, block);
        for (const seen of block) found.push(seen);
        return;
      }
      const context = { ...around, fresh };
      if (isHidden(element, style)) {
        const opener = element.parentElement?.querySelector(
          ":scope > [aria-expanded=false], :scope > * > [aria-expanded=false]",
        );
        if (!opener || element.contains(opener)) return;
        context.collapsed = true;
      }
      context.alarm ||=
        element.matches("[role=alert], [aria-live=assertive]") || isRed(style.backgroundColor);
      context.listed ||= element.matches(ROW) || undefined;
      if (element === top) own = context;
      const shows = style.visibility === "visible";
      const marked = { ...context, alarm: context.alarm || isRed(style.color) };
      const disabled = element.matches(":disabled, [aria-disabled=true], [readonly], [inert] *") || undefined;
      if (shows && isBusy(element, style, animated))
        add(element, { kind: "busy", text: `${element.localName} ${style.animationName}` }, context);
      if (element.localName === "br") return endLine();
      if (element.matches("svg, img")) {
        const label = flat(element.ariaLabel ?? element.alt ?? element.querySelector("title")?.textContent);
        const shape =
          element.localName === "svg"
            ? element.innerHTML.replace(/ id="[^"]*"|url\([^)]*\)/g, "")
            : element.src;
        const green = (element.localName === "svg" && hueOf(style.color) === "green") || undefined;
        if (shows) add(element, { kind: "icon", text: label || digest(shape), green }, marked);
        return;
      }
      if (shows && !context.inButton && element.matches(BUTTON)) {
        endLine();
        add(element, { kind: "button", text: nameOf(element), disabled }, marked);
        context.inButton = true;
      } else if (shows && element.matches(FIELD)) {
        endLine();
        add(element, { kind: "field", text: nameOf(element), disabled }, context);
        return;
      }
      const closed = element.localName === "details" && !element.open;
      for (const child of /** @type {Iterable<any>} */ (childrenOf(element))) {
        const inner = closed && child.localName !== "summary" ? { ...context, collapsed: true } : context;
        // Two labels side by side are apart on the screen, though no space stands between them.
        if (child.tagName && child.previousSibling?.tagName && child.textContent.length > 1) line += " ";
        if (child.nodeType === Node.ELEMENT_NODE) visit(child, inner);
        else if (
          child.nodeType === Node.TEXT_NODE &&
          shows &&
          !inner.inButton &&
          inner.collapsed === own.collapsed
        ) {
          line += child.data;
          lineAlarm ||= Boolean(marked.alarm && child.data.trim());
        }
      }
    }
    visit(top, outer);
    endLine();
    return found;
  }

  /** @param {any} field */
  function contentOf(field) {
    if (field.type === "password") return "";
    if (["checkbox", "radio"].includes(field.type)) return field.checked ? "checked" : "";
    return flat(field.isContentEditable ? field.innerText : field.value);
  }

  /** Brings short animations to their end, so that what fades in is there. */
  function finishAnimations(/** @type {number} */ longestMs) {
    const short = animations().filter((animation) => {
      const end = Number(animation.effect?.getComputedTiming().endTime);
      return animation.playState === "running" && animation.playbackRate && end <= longestMs;
    });
    for (const animation of short) {
      const target = /** @type {KeyframeEffect} */ (animation.effect).target;
      if (target) take([/** @type {any} */ ({ type: "attributes", target, addedNodes: [] })]);
      animation.finish();
    }
  }

  /** A sibling's change can restyle an element unnoticed, so a `whole` reading after any change starts afresh. */
  function read(whole = false) {
    take(mutations.takeRecords());
    const running = animations().filter(({ playState }) => playState === "running");
    if (whole && (running.length || !unchanged)) known = new WeakMap();
    unchanged = (unchanged || whole) && !running.length;
    const endless = running.filter(({ effect }) => effect?.getTiming().iterations === Infinity);
    const animated = new Set(endless.map(({ effect }) => /** @type {KeyframeEffect} */ (effect).target));
    const root = (ui.root && document.querySelector(ui.root)) || document.body;
    const seen = root ? readBlock(root, {}, animated) : [];
    restyled = new WeakSet();
    // A field's value changes with no mutation.
    return seen
      .slice(-LONGEST.page)
      .map((each) =>
        each.item.kind === "field"
          ? { ...each, item: { ...each.item, value: contentOf(each.element) } }
          : each,
      );
  }

  /** `contains`, through shadow roots and frames. @param {Node} outer @param {Node} inner */
  function holds(outer, inner) {
    for (let at = inner; at; at = parentOf(at)) if (at === outer) return true;
    return false;
  }

  /** One match of a case's target. @param {any} element */
  function describe(element) {
    let { top, bottom, left, right } = element.getBoundingClientRect();
    const hit = element.getRootNode().elementsFromPoint((left + right) / 2, (top + bottom) / 2);
    const clip = (/** @type {DOMRect} */ box) => {
      [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
      [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
    };
    clip(new DOMRect(0, 0, innerWidth, innerHeight));
    let hidden = false;
    for (let at = element; at && at !== document.body; at = parentOf(at)) {
      const style = at.nodeType === Node.ELEMENT_NODE && getComputedStyle(at);
      hidden ||= style && isHidden(at, style);
      if (style && style.overflow !== "visible") clip(at.getBoundingClientRect());
    }
    return {
      text: flat(element.innerText ?? element.textContent).slice(0, 2000),
      value: element.matches(FIELD) ? contentOf(element) : undefined,
      // A positioned element may show outside an ancestor that clips the rest.
      in_viewport: (top < bottom && left < right) || hit.includes(element),
      hidden,
    };
  }

  /** Everything that shows, the parts outside `ui.root` too. */
  const readAll = (whole = false) =>
    ui.root && document.body ? readBlock(document.body, { fresh: true }, new Set()) : read(whole);

  return { read, readAll, noteChange, describe, finishAnimations, digest, holds, parentOf, flat, nameOf };
}
