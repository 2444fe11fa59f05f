// Resources and states.

import { h } from "./dom.js";
import { fields } from "./fields.js";
import { chosen, linkTo, loaded, store } from "./store.js";
import { empty, moveInList, prose, when } from "./widgets.js";

export function resourceList() {
  const list = when(store.data.resources, ({ resources }) => {
    if (resources.length === 0) return empty("The world has no resources.");
    const items = resources.map(({ name, doc, state }) =>
      h(
        "li",
        { key: name },
        h(
          "a.pick",
          { href: linkTo({ resource: name }), "aria-current": String(name === chosen("resource")) },
          h("span.name", {}, name),
          state && h("span.chip", {}, "state"),
          h("span.summary", {}, prose(doc)),
        ),
      ),
    );
    return h("ul.rows", {}, items);
  });
  return h("section.pane.list", { "aria-label": "Resources" }, h("div.scroll", { onkeydown: moveInList }, list));
}

export function resourceDetails() {
  const name = chosen("resource");
  if (!name) return h("section.pane", { "aria-label": "Resource" }, empty("Select a resource or a state."));
  const entry = loaded(store.data.resources)?.resources.find((it) => it.name === name);
  return h(
    "section.pane",
    { "aria-label": "Resource" },
    h("div.toolbar", {}, h("h2", {}, name), h("span.summary", {}, entry?.module)),
    h(
      "div.scroll.padded",
      { key: name },
      entry?.doc && h("p.doc", {}, prose(entry.doc)),
      when(store.data.resource, (form) => h("article.card", {}, fields(null, form, true))),
      entry?.state && h("p.note", {}, "A new state is entered at the start of the next frame."),
    ),
  );
}
