// The form in which a component or a resource is read and edited.

import { control, h } from "./dom.js";
import { act, loaded, store } from "./store.js";
import { entityLink, iconButton, prose, readable, refusal } from "./widgets.js";

/** @import { Field, Form } from "./api.js" */

/**
 * @param {string | null} entity `null` for a resource.
 * @param {Form} form
 * @param {boolean} showsWhole Whether a value with fields also gets a row for all of it.
 */
export function fields(entity, form, showsWhole) {
  if (form.unreadable) return h("p.note", {}, prose(form.unreadable));
  const shown = form.fields.filter((field) => field.depth > 0 || showsWhole || field.parts === null);
  return h(
    "div.fields",
    {},
    shown.map((field) => row(entity, field)),
    form.clipped && h("p.note", {}, "This value is long, so only its first parts are shown."),
  );
}

/**
 * @param {string | null} entity
 * @param {Field} field
 */
function row(entity, field) {
  const { path, json } = field;
  const place = `${entity} ${path}`;
  const watch = loaded(store.data.watches)?.watches.find((it) => it.entity === entity && it.path === path);
  const target = json?.match(/^"(\d+v\d+)"$/)?.[1];
  return h(
    "div.field",
    { key: place, class: `depth-${Math.min(field.depth, 5)}` },
    h("label", { for: place, title: field.label }, field.depth === 0 ? "value" : field.label),
    json === null
      ? h("span.note", {}, field.parts === null ? "too long to show" : `${field.parts} parts`)
      : input(place, entity, field, json),
    h("span.follow", {}, target && entityLink(target)),
    iconButton("watch", `Watch ${readable(path)}`, {
      "aria-pressed": String(Boolean(watch)),
      onclick: () => (watch ? act(place, "unwatch", { id: watch.id }) : act(place, "watch", { entity, path })),
    }),
    refusal(place),
  );
}

/**
 * While it has the focus it holds still, so that it can be typed in. Enter writes it, and Escape gives up.
 * @param {string} place
 * @param {string | null} entity
 * @param {Field} field
 * @param {string} json
 */
function input(place, entity, { path, parts }, json) {
  const isRefused = store.refusals.has(place);
  return h("input.value", {
    id: place,
    class: parts === null ? undefined : "whole",
    "aria-label": readable(path),
    "aria-invalid": String(isRefused),
    autocomplete: "off",
    spellcheck: "false",
    value: store.drafts.get(place) ?? json,
    onfocus: (event) => store.drafts.set(place, control(event).value),
    oninput: (event) => store.drafts.set(place, control(event).value),
    onblur: () => store.refusals.has(place) || store.drafts.delete(place),
    onkeydown: async (event) => {
      if (event.key === "Enter") {
        const answer = await act(place, "set", { entity, path }, control(event).value);
        if (answer.ok) store.drafts.delete(place);
      } else if (event.key === "Escape") {
        store.drafts.delete(place);
        store.refusals.delete(place);
        store.draw();
      } else if (!store.drafts.has(place)) {
        store.drafts.set(place, control(event).value);
      }
    },
  });
}
