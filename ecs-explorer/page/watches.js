// Watched fields: a plot of each, and a log of which system has changed it.

import { control, h } from "./dom.js";
import { act, store } from "./store.js";
import { rewind } from "./timeline.js";
import { empty, entityLink, iconButton, plot, readable, refusal, rounded, transition, when } from "./widgets.js";

/** @import { Watch } from "./api.js" */

export function watchList() {
  const hint = empty("Press the pulse beside a field to plot it, and to see which system writes it.");
  return h(
    "section.half",
    { "aria-label": "Watches" },
    h("div.toolbar", {}, h("h2", {}, "Watches")),
    refusal("watches"),
    h(
      "div.scroll.padded",
      {},
      when(store.data.watches, ({ watches }) => (watches.length ? watches.map(card) : hint)),
    ),
  );
}

/** @param {Watch} watch */
function card(watch) {
  const { id, entity, path } = watch;
  const setPause = (/** @type {Event} */ event) =>
    act("watches", "watch", { entity, path, pause: control(event).checked });
  return h(
    "article.card.watch",
    { key: id, class: store.status?.paused_by === id && "hit", "aria-label": readable(path) },
    h(
      "header",
      {},
      entity && entityLink(entity),
      h("span.title.grow", { title: readable(path) }, readable(path)),
      h(
        "label.note",
        {},
        h("input", { type: "checkbox", checked: watch.pause, onchange: setPause }),
        "Pause on change",
      ),
      iconButton("close", `Stop watching ${readable(path)}`, { onclick: () => act("watches", "unwatch", { id }) }),
    ),
    chart(watch),
    watch.log.length ? log(watch) : h("p.note", {}, "It has not changed yet."),
  );
}

/** @param {Watch} watch */
function chart({ samples, path, value }) {
  const now = h("span.now", {}, value ?? "It is not there now.");
  if (samples.length < 2) return h("div.reading", {}, now);
  const values = samples.map(([, number]) => number);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return h(
    "div.reading",
    {},
    now,
    h("span.id", {}, `${rounded(low)} to ${rounded(high)}`),
    h("div.chart", {}, plot(samples, [low, high], `${readable(path)} in each frame`, store.status?.frame)),
  );
}

/** @param {Watch} watch */
function log(watch) {
  const { first, last } = store.status?.history ?? {};
  const rows = watch.log.map((change) => {
    const { frame } = change;
    const isKept = frame >= (first ?? Infinity) && frame <= (last ?? -1);
    const jump = h(
      "button.link",
      { type: "button", title: "Go to the end of this frame", onclick: () => rewind(frame) },
      frame,
    );
    return h(
      "tr",
      { key: `${frame} ${change.system}`, class: frame > (store.status?.frame ?? 0) && "off" },
      h("td.id", {}, isKept ? jump : frame),
      h("td", { title: change.system }, change.system),
      h("td", {}, transition(change)),
    );
  });
  const headings = ["Frame", "System", "Old → new"].map((text) => h("th", { scope: "col" }, text));
  return h("div.log", {}, h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows)));
}
