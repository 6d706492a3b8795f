// The address holds what the dashboard shows, so that a link can be shared. The server takes the same parameters.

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

/** Asks for the rows again, as after an action. */
export const reload = () => go({});

/** @param {string} key @param {boolean} open */
export function setOpen(key, open) {
  const others = address()
    .getAll("open")
    .filter((other) => other !== key);
  go({ open: open ? [...others, key] : others });
}
