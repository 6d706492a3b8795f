// The report reads well without this script. It adds the screen above each film strip, the keys, and zoom.
// It is inlined under a hash, so it imports nothing and holds only ASCII.

/** @type {Record<string, number>} */
const MOVES = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, Home: -Infinity, End: Infinity };
/** For each film, what moves it on by some steps. @type {Map<Element, (by: number) => void>} */
const movers = new Map();

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @returns {HTMLElementTagNameMap[T]}
 */
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Puts a picture into a button that shows it at full size. @param {HTMLImageElement} image */
function zoomable(image) {
  const button = make("button", { type: "button", className: "zoom", title: "Show at full size" });
  button.addEventListener("click", () => {
    const dialog = document.querySelector("dialog");
    dialog?.querySelector("img")?.replaceWith(make("img", { src: image.src, alt: image.alt }));
    dialog?.showModal();
  });
  image.replaceWith(button);
  button.append(image);
  return button;
}

/** @param {HTMLOListElement} list */
function play(list) {
  const steps = [...list.querySelectorAll("button")];
  const screen = make("div", { className: "screen" });
  const caption = make("p", { className: "caption" });
  const pictures = steps.map((step) => step.querySelector("img"));
  if (pictures.some(Boolean)) list.before(screen, caption);
  let current = 0;

  /** @param {number} place */
  function show(place) {
    current = Math.max(0, Math.min(steps.length - 1, place));
    const step = /** @type {HTMLButtonElement} */ (steps[current]);
    for (const each of steps) {
      each.tabIndex = each === step ? 0 : -1;
      each.ariaCurrent = each === step ? "step" : null;
    }
    // A user's action has no picture, and the one before it shows what the user acted on.
    const taken = pictures.findLastIndex((image, place) => image && place <= current);
    const picture = pictures[taken];
    const lack = `No picture of this step.${picture ? ` This is the screen at step ${taken + 1}.` : ""}`;
    screen.replaceChildren(
      ...(picture ? [zoomable(make("img", { src: picture.src, alt: picture.alt }))] : []),
      ...(taken === current ? [] : [make("p", { textContent: lack })]),
    );
    screen.classList.toggle("wrong", step.matches(".wrong > *"));
    const words = step.querySelector(".words")?.cloneNode(true) ?? "";
    caption.replaceChildren(`Step ${current + 1} of ${steps.length}: `, words);
    list.scrollTop = step.offsetTop - (list.clientHeight - step.offsetHeight) / 2;
    return step;
  }

  for (const [place, step] of steps.entries()) step.addEventListener("click", () => show(place));
  movers.set(list.parentElement ?? list, (by) => show(current + by).focus({ preventScroll: true }));
  const wrong = steps.findIndex((step) => step.matches(".wrong > *"));
  show(wrong < 0 ? Infinity : wrong);
}

/** @param {Element} element */
function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 100 && top < innerHeight;
}

addEventListener("keydown", (event) => {
  const by = MOVES[event.key];
  if (!by || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (document.querySelector("dialog[open]")) return;
  const focused = document.activeElement?.closest(".film");
  // Up, Down, Home and End go on scrolling the page, unless a film in view has the focus.
  const sideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
  const film = [focused, ...(sideways ? movers.keys() : [])].find((each) => each && isInView(each));
  if (!film) return;
  event.preventDefault();
  movers.get(film)?.(by);
});

document.documentElement.classList.add("scripted");
for (const image of document.querySelectorAll("img")) {
  const first = image.dataset.like && document.getElementById(image.dataset.like);
  if (first instanceof HTMLImageElement) image.src = first.src;
  if (image.matches(".case > *")) zoomable(image);
}
for (const list of document.querySelectorAll("ol")) if (list.matches(".steps")) play(list);
// A page that is served over plain HTTP from another machine has no clipboard.
for (const command of navigator.clipboard ? document.querySelectorAll(".command") : []) {
  const [line, button] = [command.textContent, make("button", { type: "button", textContent: "Copy" })];
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(line ?? "");
    button.textContent = "Copied";
  });
  command.append(button);
}
document.querySelector("dialog")?.addEventListener("click", () => document.querySelector("dialog")?.close());
