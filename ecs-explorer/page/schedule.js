// The systems in their order, with their times, what they borrow, and what has gone wrong.

import { h } from "./dom.js";
import { act, chosen, linkTo, store } from "./store.js";
import { bar, duration, empty, moveInList, plot, prose, refusal, toggleSwitch, when } from "./widgets.js";

/** @import { Failure, Schedule, System } from "./api.js" */

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {System} system */
const mean = ({ nanos }) => sum(nanos) / (nanos.length || 1);

/** @param {System} system */
function timePlot({ name, nanos }) {
  return plot([...nanos.entries()], [0, Math.max(0, ...nanos)], `Time of ${name} in each recent frame`);
}

export function scheduleView() {
  return [
    h("section.pane", { "aria-label": "Systems" }, when(store.data.schedule, table)),
    h("section.pane", { "aria-label": "System" }, h("div.scroll.padded", {}, when(store.data.schedule, details))),
  ];
}

/** @param {Schedule} schedule */
function table(schedule) {
  const { systems, threads } = schedule;
  if (systems.length === 0) return empty("The schedule has no systems.");
  const longest = Math.max(...systems.map(mean));
  const frames = systems[0]?.nanos.length ?? 0;
  const rows = systems.flatMap((system, index) => [
    system.stage !== systems[index - 1]?.stage &&
      h("tr.stage", { key: `stage ${system.stage}` }, h("th", { colspan: 6, scope: "colgroup" }, system.stage)),
    row(system, longest, schedule),
  ]);
  const timed = frames ? `${duration(sum(systems.map(mean)))} a frame, over the last ${frames}` : "no frame timed yet";
  const heading = (/** @type {string} */ text) => h("th", { scope: "col" }, text);
  return [
    h(
      "div.toolbar",
      {},
      h("h2", {}, schedule.name ?? "Schedule"),
      h("span.summary", {}, `${systems.length} systems · ${threads} thread${threads === 1 ? "" : "s"} · ${timed}`),
    ),
    refusal("system"),
    h(
      "div.scroll",
      { onkeydown: moveInList },
      h(
        "table.systems",
        {},
        h("thead", {}, h("tr", {}, ["On", "System", "Mean", "", "Over time", "Writes"].map(heading))),
        h("tbody", {}, rows),
      ),
    ),
  ];
}

/**
 * @param {System} system
 * @param {number} longest
 * @param {Schedule} schedule
 */
function row(system, longest, { failures, warnings }) {
  const { name, path } = system;
  const within = store.status?.within;
  const isSelected = String(path === chosen("system"));
  return h(
    "tr",
    { key: path, class: system.enabled ? undefined : "off", "aria-current": isSelected },
    h(
      "td",
      {},
      toggleSwitch(`Run ${name}`, system.enabled, (enabled) => act("system", "system", { system: path, enabled })),
    ),
    h(
      "td",
      {},
      h("a.pick", { href: linkTo({ system: path }) }, name),
      within?.after === name && within.stage === system.stage && h("span.chip.here", {}, "just ran"),
      failures.some((it) => it.system === name) && h("span.chip.bad", {}, "failed"),
      warnings.some((it) => it.includes(`\`${name}\``)) && h("span.chip.warn", {}, "warning"),
    ),
    h("td.number", {}, system.nanos.length ? duration(mean(system)) : "–"),
    h("td", {}, bar(mean(system) / longest)),
    h("td", {}, timePlot(system)),
    h("td.summary", {}, [...system.writes, ...(system.commands ? ["commands"] : [])].join(", ")),
  );
}

/** @param {Schedule} schedule */
function details({ systems, warnings, failures }) {
  const system = systems.find((it) => it.path === chosen("system"));
  return [
    system ? systemDetails(system) : h("p.note", {}, "Select a system to see what it reads and writes."),
    h("h3", {}, "Warnings"),
    warnings.length
      ? h(
          "ul.messages.warn",
          {},
          warnings.map((text) => h("li", {}, prose(text))),
        )
      : h("p.note", {}, "None."),
    h("h3", {}, "Failures"),
    failures.length ? h("ul.messages.bad", {}, failures.map(failure)) : h("p.note", {}, "None."),
  ];
}

/** @param {Failure} failure */
const failure = ({ frame, message }) => h("li", {}, h("span.id", {}, `frame ${frame} `), prose(message));

/** @param {System} system */
function systemDetails(system) {
  const chips = (/** @type {string[]} */ names) =>
    h("p.chips", {}, names.length ? names.map((name) => h("span.chip", {}, name)) : h("span.note", {}, "Nothing."));
  return h(
    "div.details",
    {},
    h("h2", {}, system.name),
    h("p.id", {}, system.path),
    system.doc && h("p.doc", {}, prose(system.doc)),
    h("h3", {}, "Time in each frame", h("span.count", {}, `at most ${duration(Math.max(0, ...system.nanos))}`)),
    h("div.chart", {}, timePlot(system)),
    h("h3", {}, "Reads"),
    chips(system.reads),
    h("h3", {}, "Writes"),
    chips(system.writes),
    system.commands && h("p.note", {}, "It can also queue commands or send events."),
  );
}
