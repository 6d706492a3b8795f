/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. Strings become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Partial<HTMLElementTagNameMap[T]>} [properties] @param {Child[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * Replaces what an element holds. Focus inside it goes to the control with the same text, or else to the element.
 * @param {HTMLElement} element @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...children.flatMap((child) => child || []));
  if (!focused || focused === document.activeElement) return;
  const controls = [...element.querySelectorAll(focused.tagName)];
  const twin = controls.find((control) => control.textContent === focused.textContent);
  focusOn(twin instanceof HTMLElement ? twin : element);
}

/** @param {HTMLElement} element */
export function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [_type] Only tells the type checker what the element is.
 */
export const byId = (id, _type) => /** @type {T} */ (document.getElementById(id));

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Fills an element only when its data has changed, so that polling leaves focus and selections alone.
 * @param {HTMLElement} element @param {unknown} data @param {() => Child[]} draw
 */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  fill(element, ...draw());
}

/** The server's sentences mark code with backticks. @param {string} text @returns {Child[]} */
export const prose = (text) =>
  text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));

/** @param {string} tone @param {string} text */
export const callout = (tone, text) => h("p", { className: `callout ${tone}` }, ...prose(text));

/** @param {string} text @param {() => unknown} onclick */
export const button = (text, onclick) => h("button", { type: "button", onclick }, text);

/** @param {string} label @param {string} text */
export function copyButton(label, text) {
  const element = button(label, async () => {
    try {
      await navigator.clipboard.writeText(text);
      fill(element, "Copied");
    } catch {
      // Browsers offer no clipboard on plain HTTP, except on localhost.
      prompt("Copy this:", text);
    }
  });
  element.onblur = () => fill(element, label);
  return element;
}
