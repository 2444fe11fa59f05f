// One entity: its components, its links both ways, and its families.

import { control, h } from "./dom.js";
import { fields } from "./fields.js";
import { act, chosen, linkTo, loaded, store, toggle } from "./store.js";
import { count, empty, entityLink, iconButton, prose, refusal, toggleSwitch, when } from "./widgets.js";

/** @import { Component, Entity, Links } from "./api.js" */

export function inspector() {
  const hint = empty("Select an entity to see its components, links and families.");
  return h("section.pane", { "aria-label": "Entity" }, chosen("entity") ? when(store.data.entity, details) : hint);
}

/** @param {Entity} found */
function details(found) {
  const entity = found.id;
  const place = `entity ${entity}`;
  return [
    h(
      "div.toolbar",
      {},
      h("h2", {}, found.name ?? "Entity", " ", h("span.id", {}, entity)),
      h("span.grow"),
      toggleSwitch("Entity enabled", found.enabled, (enabled) => act(place, "enable", { entity, enabled })),
      h("button.danger", { type: "button", onclick: () => act(place, "despawn", { entity }) }, "Despawn"),
    ),
    refusal(place),
    h(
      "div.scroll.padded",
      { key: entity },
      found.components.map((it) => component(entity, it)),
      adder(found),
      links("Links to", found.links),
      links("Linked from", found.linked_from),
      h("h3", { key: "families" }, "Families"),
      h(
        "p.chips",
        {},
        found.families.length
          ? found.families.map((name) => h("span.chip", {}, name))
          : h("span.note", {}, "It is in no tracked family."),
      ),
    ),
  ];
}

/**
 * @param {string} entity
 * @param {Component} found
 */
function component(entity, found) {
  const { name } = found;
  const place = `component ${entity} ${name}`;
  const params = { entity, component: name };
  const showsWhole = store.opened.has(`whole ${name}`);
  return h(
    "article.card",
    { key: name, class: found.enabled ? undefined : "off", "aria-label": name },
    h(
      "header",
      {},
      h("a.title", { href: linkTo({ view: "types", type: name }) }, name),
      h("span.summary", { title: found.doc }, prose(found.doc)),
      typeof found.fields[0]?.parts === "number" &&
        iconButton("braces", `Edit all of ${name} as JSON`, {
          "aria-pressed": String(showsWhole),
          onclick: () => toggle(`whole ${name}`),
        }),
      toggleSwitch(`${name} enabled`, found.enabled, (enabled) => act(place, "enable", { ...params, enabled })),
      iconButton("close", `Remove ${name}`, { onclick: () => act(place, "remove", params) }),
    ),
    refusal(place),
    found.unreadable && found.debug && h("pre", {}, found.debug),
    fields(entity, found, showsWhole),
  );
}

/** @param {Entity} found */
function adder({ id, components }) {
  const place = `insert ${id}`;
  const absent = (loaded(store.data.types)?.components ?? []).filter(
    (type) => !components.some((it) => it.name === type.name),
  );
  /** @param {SubmitEvent} event */
  const add = async (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (/** @type {unknown} */ (control(event)));
    const typed = new FormData(form);
    const params = { entity: id, component: String(typed.get("component")).trim() };
    const answer = await act(place, "insert", params, String(typed.get("value")).trim() || undefined);
    if (answer.ok) form.reset();
  };
  return h(
    "form.adder",
    { onsubmit: add, autocomplete: "off" },
    h("input", {
      name: "component",
      list: "absent",
      required: true,
      placeholder: "Component",
      "aria-label": "Component to add",
    }),
    h(
      "datalist",
      { id: "absent" },
      absent.map(({ name }) => h("option", { key: name, value: name })),
    ),
    h("input.grow", { name: "value", placeholder: "JSON, or empty for its default", "aria-label": "Its value" }),
    h("button", { type: "submit" }, "Add"),
    refusal(place),
  );
}

/**
 * @param {string} title
 * @param {Links} found
 */
function links(title, { total, first }) {
  const items = first.map(({ component, field, entity, name }) =>
    h(
      "li",
      { key: `${component} ${field} ${entity}` },
      entityLink(entity, name),
      h("span.summary", {}, `${component}.${field}`),
    ),
  );
  return h(
    "section",
    { key: title, "aria-label": title },
    h("h3", {}, title, total > 0 && h("span.count", {}, count(total))),
    total === 0 ? h("p.note", {}, "None.") : h("ul.links", {}, items),
    total > first.length && h("p.note", {}, `These are the first ${first.length}.`),
  );
}
