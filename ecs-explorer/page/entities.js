// The entities, as a list that a matcher narrows or as the `ChildOf` tree.

import { get } from "./api.js";
import { control, h } from "./dom.js";
import { act, choose, chosen, linkTo, loaded, store, toggle } from "./store.js";
import { count, empty, iconButton, moveInList, refusal, when } from "./widgets.js";

/** @import { EntityPage, EntityRow } from "./api.js" */
/** @import { View } from "./dom.js" */
/** @import { Data } from "./store.js" */

const PAGE = 100;

const offset = () => Math.max(0, Number.parseInt(chosen("offset"), 10) || 0);

/** Where each open branch's page of children starts. @type {Map<string, number>} */
const branchOffsets = new Map();

/** @returns {Promise<Data>} */
export async function loadEntities() {
  const isTree = Boolean(chosen("tree"));
  const entities = await get("entities", { match: chosen("match"), roots: isTree, offset: offset(), limit: PAGE });
  /** @type {Data["children"]} */
  const children = new Map();
  /** @param {EntityPage | undefined} page */
  const loadBranches = async (page) => {
    const open = (page?.entities ?? []).filter(({ id }) => store.opened.has(`branch ${id}`) && !children.has(id));
    const loading = open.map(async ({ id }) => {
      children.set(id, await get("entities", { parent: id, offset: branchOffsets.get(id) ?? 0, limit: PAGE }));
      await loadBranches(loaded(children.get(id)));
    });
    await Promise.all(loading);
  };
  if (isTree) await loadBranches(loaded(entities));
  return { entities, children };
}

export function entityList() {
  const isTree = Boolean(chosen("tree"));
  const page = loaded(store.data.entities);
  return h(
    "section.pane.list",
    { "aria-label": "Entities" },
    h(
      "div.toolbar",
      {},
      h("input.grow", {
        id: "match",
        type: "search",
        "aria-label": "Matcher",
        placeholder: "Filter: A, B | C, !D",
        title: "Components that an entity must have: both, either, or not (/)",
        autocomplete: "off",
        spellcheck: "false",
        value: chosen("match"),
        oninput: (event) => choose({ match: control(event).value, tree: "", offset: "" }),
        onkeydown: (event) => {
          if (event.key === "ArrowDown" || event.key === "Enter") focusFirstRow();
        },
      }),
      h(
        "div.segments",
        {},
        h("a", { href: linkTo({ tree: "", offset: "" }), "aria-current": String(!isTree) }, "List"),
        h("a", { href: linkTo({ tree: "1", match: "", offset: "" }), "aria-current": String(isTree) }, "Tree"),
      ),
    ),
    h(
      "div.scroll",
      { onkeydown: moveInList },
      when(store.data.entities, ({ total, entities }) => {
        if (entities.length > 0) return rows(entities, isTree, []);
        if (total > 0) return empty("This page is past the end of the list.");
        return empty(chosen("match") ? "No entity matches." : "The world has no entities.");
      }),
    ),
    refusal("spawn"),
    h(
      "div.toolbar.foot",
      {},
      page && pager(page, offset(), (start) => choose({ offset: `${start || ""}` })),
      spawner(),
    ),
  );
}

function focusFirstRow() {
  /** @type {HTMLElement | null} */ (document.querySelector("a.pick"))?.focus();
}

/**
 * @param {EntityRow[]} entities
 * @param {boolean} isTree
 * @param {string[]} ancestors
 * @returns {View}
 */
function rows(entities, isTree, ancestors) {
  const selected = chosen("entity");
  const tabStop = entities.find(({ id }) => id === selected) ?? entities[0];
  // Branches are fetched one after another, so a change of parents in between can look like a loop.
  const items = entities
    .filter(({ id }) => !ancestors.includes(id))
    .map((entity) => {
      const { id, name, children } = entity;
      const isOpen = isTree && store.opened.has(`branch ${id}`) && children > 0;
      const link = h(
        "a.pick",
        {
          href: linkTo({ entity: id }),
          class: entity.enabled ? undefined : "off",
          "aria-current": String(id === selected),
          tabindex: entity === tabStop ? 0 : -1,
          onkeydown: (event) => {
            if (isTree && children > 0 && event.key === (isOpen ? "ArrowLeft" : "ArrowRight")) toggle(`branch ${id}`);
          },
        },
        h("span.id", {}, id),
        name && h("span.name", {}, name),
        h("span.summary", {}, entity.components.filter((it) => !name || it !== "Name").join(" ") || "no components"),
      );
      const opener = iconButton(isOpen ? "down" : "right", `Children of ${id}`, {
        "aria-expanded": String(isOpen),
        tabindex: -1,
        onclick: () => toggle(`branch ${id}`),
      });
      return [
        h("li", { key: id }, isTree && (children > 0 ? opener : h("span.leaf")), link),
        isOpen && h("li.branch", { key: `branch ${id}` }, branch(id, ancestors)),
      ];
    });
  return h("ul.rows", {}, items.flat());
}

/**
 * @param {string} parent
 * @param {string[]} ancestors
 */
function branch(parent, ancestors) {
  const start = branchOffsets.get(parent) ?? 0;
  const turn = (/** @type {number} */ next) => {
    branchOffsets.set(parent, next);
    store.refresh();
  };
  return when(store.data.children?.get(parent), (page) => [
    rows(page.entities, true, [...ancestors, parent]),
    (start > 0 || page.total > PAGE) && pager(page, start, turn),
  ]);
}

/**
 * @param {EntityPage} page
 * @param {number} start
 * @param {(start: number) => void} turn
 */
function pager({ total, entities }, start, turn) {
  if (start === 0 && total <= PAGE) return h("div.pager", {}, `${count(total)} listed`);
  const previous = Math.max(0, Math.min(start, total) - PAGE);
  return h(
    "div.pager",
    {},
    iconButton("left", "Previous page", { disabled: start === 0, onclick: () => turn(previous) }),
    `${entities.length ? `${count(start + 1)}–${count(start + entities.length)}` : "none"} of ${count(total)}`,
    iconButton("right", "Next page", { disabled: start + PAGE >= total, onclick: () => turn(start + PAGE) }),
  );
}

function spawner() {
  const templates = loaded(store.data.types)?.templates ?? [];
  const template = store.drafts.get("template") ?? "";
  const spawn = async () => {
    const answer = await act("spawn", "spawn", { template: template || null });
    if (answer.ok) choose({ entity: answer.value.entity ?? "" });
  };
  const pick = (/** @type {Event} */ event) => {
    store.drafts.set("template", control(event).value);
    store.draw();
  };
  return h(
    "div.spawner",
    {},
    templates.length > 0 &&
      h(
        "select",
        { "aria-label": "Template", value: template, onchange: pick },
        h("option", { value: "" }, "(empty)"),
        templates.map((name) => h("option", { value: name }, name)),
      ),
    h("button", { type: "button", onclick: spawn }, "Spawn"),
  );
}
