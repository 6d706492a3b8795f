import { messageOf } from "../shared/api.js";
import { callout, fill } from "../shared/dom.js";
import { reload } from "./address.js";

/** Runs what a button does, and shows its result at once. @param {HTMLElement} notice @param {() => Promise<unknown>} action */
export async function act(notice, action) {
  try {
    await action();
    fill(notice);
    reload();
  } catch (error) {
    fill(notice, callout("fail", messageOf(error)));
  }
}
