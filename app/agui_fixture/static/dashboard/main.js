/** @import { TableView } from "../shared/replies.js" */

import { address, go, onAddress } from "../shared/address.js";
import { api, poll } from "../shared/api.js";
import { byId, callout, redraw } from "../shared/dom.js";
import { badge } from "../shared/verdict.js";
import { act } from "./actions.js";
import { refreshCases } from "./cases.js";
import { drawFilters } from "./filters.js";
import { refreshStepping } from "./stepping.js";
import { drawTable } from "./table.js";

let linked = address().has("trial") && !address().has("open");
let [asked, drawn] = [0, 0];

/** A link to a trial opens its worst row. @param {TableView} table */
function followLink({ lines }) {
  if (!linked || !lines.length) return;
  linked = false;
  go({ open: lines[0].key });
}

async function refresh() {
  const [turn, search] = [++asked, location.search];
  /** @type {TableView} */
  const table = await api(`/views/table${search}`);
  if (turn < drawn || search !== location.search) return;
  drawn = turn;
  const { status, trials } = table;
  const notes = trials || status !== "not-run" ? table.notes : [];
  document.title = `${status} · agui-fixture`;
  redraw(byId("status"), status, () => [badge(status)]);
  redraw(byId("notes"), notes, () => notes.map((note) => callout("not-observed", note)));
  byId("welcome").hidden = trials > 0;
  drawFilters(table);
  drawTable(table);
  followLink(table);
}

byId("clear").onclick = () =>
  confirm("Clear every trial? Their verdicts will be lost, for CI too.") &&
  act(byId("notice"), () => api("/results", "DELETE"));

// The poll says so when the server is down.
onAddress(() => refresh().catch(() => {}));
poll(refresh, 700);
poll(refreshStepping, 400);
poll(refreshCases, 3000);
