import { go } from "../shared/address.js";
import { messageOf } from "../shared/api.js";
import { callout, fill } from "../shared/dom.js";

/** Runs what a button does, and shows its result at once. @param {HTMLElement} notice @param {() => Promise<unknown>} action */
export async function act(notice, action) {
  try {
    await action();
    fill(notice);
    go({}); // The table is read again whenever the address is set.
  } catch (error) {
    fill(notice, callout("fail", messageOf(error)));
  }
}
