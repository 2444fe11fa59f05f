// What has changed in the frame at whose end the game is paused.

import { get } from "./api.js";
import { h } from "./dom.js";
import { chosen, loaded, store, toggle } from "./store.js";
import { count, empty, entityLink, iconButton, transition, when } from "./widgets.js";

/** @import { Change, Status } from "./api.js" */
/** @import { Data } from "./store.js" */

const PAGE = 100;
const ONLY_SELECTED = "changes of the selected";

/** Which list is being paged through, and how far. */
let paging = { list: "", offset: 0 };

/**
 * Why there is nothing to list, if that is so.
 * @param {Status} status
 */
function obstacle({ paused, within, frame, history }) {
  if (history.error) return `There is no history: ${history.error}`;
  if (!history.enabled) return "Switch history on to see what a frame has changed.";
  if (!paused) return "Pause, or drag the timeline, to see what a frame has changed.";
  if (within) return "The frame is under way. Step to its end to see what it has changed.";
  if (history.first === null || frame <= history.first)
    return "The history has no earlier frame to compare this one with.";
  return null;
}

/**
 * @param {Status} status
 * @returns {Promise<Data>}
 */
export async function loadChanges(status) {
  if (obstacle(status)) return {};
  const entity = store.opened.has(ONLY_SELECTED) ? chosen("entity") : "";
  const list = `${status.frame} ${entity}`;
  if (list !== paging.list) paging = { list, offset: 0 };
  return {
    changes: await get("changes", {
      frame: status.frame,
      offset: paging.offset,
      limit: PAGE,
      ...(entity && { entity }),
    }),
  };
}

export function changeList() {
  const reason = store.status && obstacle(store.status);
  const found = reason ? undefined : loaded(store.data.changes);
  const only = h("input", {
    type: "checkbox",
    checked: store.opened.has(ONLY_SELECTED),
    onchange: () => toggle(ONLY_SELECTED),
  });
  const table = when(store.data.changes, ({ changes }) =>
    changes.length ? h("table.changes", {}, h("tbody", {}, changes.map(row))) : empty("Nothing has changed."),
  );
  return h(
    "section.half",
    { "aria-label": "Changes", class: reason && "idle" },
    h(
      "div.toolbar",
      {},
      h(
        "h2.grow",
        {},
        found ? `Changed in frame ${found.frame}` : "Changes",
        found && h("span.count", {}, count(found.total)),
      ),
      found && chosen("entity") && h("label.note", {}, only, `Only ${chosen("entity")}`),
    ),
    h("div.scroll", {}, reason ? empty(reason) : table, found && found.total > PAGE && pager(found.total)),
  );
}

/** @param {number} total */
function pager(total) {
  const turn = (/** @type {number} */ by) => () => {
    paging.offset += by;
    store.refresh();
  };
  return h(
    "div.pager",
    {},
    iconButton("left", "Earlier changes", { disabled: paging.offset === 0, onclick: turn(-PAGE) }),
    `from ${count(paging.offset + 1)}`,
    iconButton("right", "Further changes", { disabled: paging.offset + PAGE >= total, onclick: turn(PAGE) }),
  );
}

/** @param {Change} change */
function row(change) {
  const life = change.path === "(entity)" && (change.new ? "spawned" : "despawned");
  return h(
    "tr",
    { key: `${change.entity} ${change.path}` },
    h("td", {}, change.entity && entityLink(change.entity)),
    h("td", { title: change.path }, life || change.path),
    h(
      "td",
      {},
      life ? h("span.transition", { title: change.new ?? change.old }, change.new ?? change.old) : transition(change),
    ),
  );
}
