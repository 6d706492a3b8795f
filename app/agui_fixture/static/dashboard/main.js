import { api, poll } from "../shared/api.js";
import { byId, h, redraw } from "../shared/dom.js";
import { badge } from "../shared/verdict.js";
import { refreshCases } from "./cases.js";
import { refreshOpenRows, showRows } from "./table.js";

async function refresh() {
  /** @type {Results} */
  const { status, results, evicted } = await api("/results?brief=true");
  document.title = `${status} · agui-fixture`;
  redraw(byId("status"), status, () => [badge(status)]);
  byId("welcome").hidden = results.some((row) => row.runId !== null);
  byId("evicted").hidden = !Object.keys(evicted).length;
  redraw(byId("evicted"), evicted, () =>
    Object.entries(evicted).map(([id, count]) =>
      h(
        "p",
        { className: "callout not-observed" },
        `${id}: ${count} trial(s) were forgotten without a pass.`,
      ),
    ),
  );
  showRows(results);
  await refreshOpenRows();
}

poll(refresh, 700);
poll(refreshCases, 3000);
