// The address holds what a page shows, so that a link can be shared, and Back and reload work.

export const address = () => new URLSearchParams(location.search);

/** Calls `listener` whenever the address changes. @param {() => unknown} listener */
export const onAddress = (listener) => addEventListener("popstate", listener);

/** @param {Record<string, string | string[]>} changes @param {"pushState" | "replaceState"} [how] */
export function go(changes, how = "replaceState") {
  const next = address();
  for (const [name, values] of Object.entries(changes)) {
    next.delete(name);
    for (const value of [values].flat()) if (value) next.append(name, value);
  }
  history[how](null, "", next.size ? `?${next}` : location.pathname);
  dispatchEvent(new PopStateEvent("popstate"));
}
