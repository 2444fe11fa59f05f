// The program's types, with their doc comments, counts and memory.

import { h } from "./dom.js";
import { graph } from "./graph.js";
import { chosen, linkTo, store } from "./store.js";
import { bar, bytes, count, moveInList, prose, when } from "./widgets.js";

/** @import { ComponentType, Described, Types } from "./api.js" */

/** @param {ComponentType} type */
const memory = (type) => type.count * type.size;

export function typesView() {
  const picture = when(store.data.types, ({ components }) => {
    const selected = components.find((type) => type.name === chosen("type"));
    return [h("div.scroll.picture", {}, graph(components)), selected && details(selected)];
  });
  return [
    h("section.pane", { "aria-label": "Types" }, when(store.data.types, tables)),
    h(
      "section.pane",
      { "aria-label": "Rules" },
      h("div.toolbar", {}, h("h2", {}, "Requirements and links"), legend()),
      picture,
    ),
  ];
}

function legend() {
  const kinds = ["requires", "excludes", "links"];
  return h(
    "span.legend",
    {},
    kinds.map((kind) => h("span", { class: kind }, kind)),
  );
}

/** @param {Types} types */
function tables(types) {
  const { components } = types;
  const most = Math.max(0, ...components.map(memory));
  const total = components.reduce((sum, type) => sum + memory(type), 0);
  const rows = components.map((type) =>
    h(
      "tr",
      { key: type.path, class: type.count ? undefined : "off", "aria-current": String(type.name === chosen("type")) },
      h("td", {}, h("a.pick", { href: linkTo({ type: type.name }), title: type.path }, type.name)),
      h("td.number", {}, count(type.count)),
      h("td.number", {}, bytes(memory(type))),
      h("td", {}, bar(memory(type) / most)),
      h("td.summary", { title: type.doc }, prose(type.doc)),
    ),
  );
  const headings = ["Component", "Count", "Memory", "", "About"].map((text) => h("th", { scope: "col" }, text));
  return [
    h(
      "div.toolbar",
      {},
      h("h2", {}, "Types"),
      h("span.summary", {}, `${bytes(total)} in ${count(types.tables)} tables, without what values own on the heap`),
    ),
    h(
      "div.scroll",
      { onkeydown: moveInList },
      h(
        "table.types",
        {},
        h("thead", {}, h("tr", {}, headings)),
        h(
          "tbody",
          {},
          rows,
          others("Resources", types.resources),
          others("Events", types.events),
          others("Families", types.families),
        ),
      ),
    ),
  ];
}

/**
 * @param {string} title
 * @param {Described[]} types
 */
function others(title, types) {
  if (types.length === 0) return [];
  const rows = types.map(({ name, module, doc }) =>
    h(
      "tr",
      { key: `${title} ${module} ${name}` },
      h("td", { title: module }, name),
      h("td.summary", { colspan: 4, title: doc }, prose(doc)),
    ),
  );
  return [h("tr.stage", { key: title }, h("th", { colspan: 5, scope: "colgroup" }, title)), ...rows];
}

/** @param {ComponentType} type */
function details(type) {
  const fields = type.fields.map(({ name, type: spelled }) => {
    const link = type.links.find(({ field }) => field === name.split(".").at(-1));
    const death = link && (link.on_dead ? `on_dead = ${link.on_dead}` : "not followed");
    return h("li", {}, h("code", {}, `${name}: ${spelled}`), death && h("span.chip", {}, death));
  });
  return h(
    "div.details.docked",
    {},
    h("h2", {}, type.name, " ", h("span.id", {}, `${type.path} · ${bytes(type.size)}`)),
    type.doc && h("p.doc", {}, prose(type.doc)),
    h("ul.declared", {}, fields),
    h("a", { href: linkTo({ view: "", match: type.name, tree: "", offset: "" }) }, "List the entities that have it"),
  );
}
