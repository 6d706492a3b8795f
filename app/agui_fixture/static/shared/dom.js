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

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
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
 * @param {Element} element @param {unknown} data @param {() => Child[]} draw
 */
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  fill(element, ...draw());
}

/** Control characters, which could hide or reorder text, become visible. @param {string} text */
export const printable = (text) =>
  text.replace(/[\p{Cc}\p{Cf}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  const button = h("button", { type: "button" }, label);
  button.onblur = () => fill(button, label);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      fill(button, "Copied");
    } catch {
      // Browsers offer no clipboard on plain HTTP, except on localhost.
      prompt("Copy this:", text());
    }
  };
  return button;
}
