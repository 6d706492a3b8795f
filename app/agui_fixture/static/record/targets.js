// Names what a user touched and what the page shows, as Playwright will find them again.

/** @param {Attached.Screen} screen */
// biome-ignore lint/correctness/noUnusedVariables: watch.js calls it.
function createTargets(screen) {
  const ROLES = Object.entries({
    button: "button, input:is([type=submit], [type=button], [type=reset], [type=image])",
    link: "a[href]",
    checkbox: "input[type=checkbox]",
    radio: "input[type=radio]",
    slider: "input[type=range]",
    spinbutton: "input[type=number]",
    combobox: "select, input[list]",
    searchbox: "input[type=search]",
    textbox: "input, textarea",
  });
  const quoted = (/** @type {string} */ text) => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const roleOf = (/** @type {Element} */ element) =>
    element.getAttribute("role") ?? ROLES.find(([, selector]) => element.matches(selector))?.[0];

  /** Playwright also counts what is transparent or clipped, so this is wider than what the screen reads. @param {Element} element */
  function isVisible(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
  }

  /** @param {ParentNode} root @returns {Element[]} */
  const elementsIn = (root) =>
    [...root.querySelectorAll("*")].flatMap((each) => [
      each,
      ...(each.shadowRoot ? elementsIn(each.shadowRoot) : []),
    ]);

  /** The texts that stand directly in an element, which is what `text="…"` matches. @param {Element} element */
  function textsIn(element) {
    const parts = [...element.childNodes].map((node) =>
      node instanceof Text ? node.data : node instanceof Element ? "\0" : "",
    );
    const texts = parts
      .join("")
      .replace(/[\u200b\u00ad]/g, "")
      .split("\0");
    return [...new Set(texts.map(screen.flat))].filter(Boolean);
  }

  /** An accessible name keeps the letter case that CSS changes. @param {Element} element */
  function nameOf(element) {
    const [name, own] = [screen.nameOf(element), /** @type {any} */ (element).labels?.[0] ?? element];
    const written = screen.flat(own.textContent);
    return written.toLowerCase() === name.toLowerCase() ? written : name;
  }

  /** A selector, and the test of what else it matches. @param {Element} element @returns {[string, (other: Element) => boolean]} */
  function selectorOf(element) {
    const [role, name, testId] = [roleOf(element), nameOf(element), element.getAttribute("data-testid")];
    if (role && name)
      return [
        `role=${role}[name=${quoted(name)}]`,
        (other) => roleOf(other) === role && nameOf(other) === name,
      ];
    const [text] = element.matches("textarea, [contenteditable]")
      ? []
      : [element, ...elementsIn(element)].flatMap(textsIn);
    if (text && !testId) return [`text=${quoted(text)}`, (other) => textsIn(other).includes(text)];
    const css = testId ? `[data-testid=${quoted(testId)}]` : element.localName;
    return [css, (other) => other.matches(css)];
  }

  return {
    /** A case uses a target's last match, so any other is picked by its place. @param {Element} element */
    targetOf(element) {
      const [selector, matches] = selectorOf(element);
      const all = elementsIn(document).filter((other) => matches(other) && isVisible(other));
      const place = all.includes(element)
        ? all.indexOf(element)
        : all.findIndex((other) => element.contains(other));
      return place < 0 || place === all.length - 1 ? selector : `${selector} >> visible=true >> nth=${place}`;
    },
    /** How often each text shows. */
    counts() {
      /** @type {Map<string, number>} */
      const counts = new Map();
      for (const element of elementsIn(document))
        for (const text of textsIn(element))
          if (isVisible(element)) counts.set(text, (counts.get(text) ?? 0) + 1);
      return counts;
    },
    /** The texts that a block is made of. @param {Attached.Seen} block */
    textsOf: ({ element, item }) =>
      [element, ...elementsIn(element)].flatMap(textsIn).filter((text) => item.text.includes(text)),
  };
}
