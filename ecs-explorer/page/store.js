// All that the page knows. The selection lives in the URL, and the rest here.

import { post } from "./api.js";

/** @import { Answer, EntityPage, Routes, Status } from "./api.js" */

/**
 * The last answer of each route that the present view shows. `children` has the open branches of the tree.
 * @typedef {{ [Route in keyof Routes]?: Answer<Routes[Route]> } & { children?: Map<string, Answer<EntityPage>> }} Data
 * @typedef {"view" | "entity" | "match" | "tree" | "offset" | "resource" | "system" | "type"} Choice
 */

export const store = {
  /** The last status that has arrived. @type {Status | null} */
  status: null,
  /** Why the last request for it has failed. @type {{ status: number, error: string } | null} */
  trouble: null,
  /** @type {Data} */
  data: {},
  /** The refusal to show beside each control. @type {Map<string, string>} */
  refusals: new Map(),
  /** What is being typed in each control, which a refresh must not overwrite. @type {Map<string, string>} */
  drafts: new Map(),
  /** The branches and panels that are open. @type {Set<string>} */
  opened: new Set(),
  /** Draws the page from the above. */
  draw: () => {},
  /** Asks the game again, and then draws. */
  refresh: () => {},
};

/** @param {Choice} name */
export function chosen(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
}

/**
 * The URL of the present selection with these changes.
 * @param {Partial<Record<Choice, string>>} changes
 */
export function linkTo(changes) {
  const choices = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    if (value) choices.set(name, value);
    else choices.delete(name);
  }
  return `#${choices}`;
}

/**
 * Changes the selection, and leaves no step for the browser's Back.
 * @param {Partial<Record<Choice, string>>} changes
 */
export function choose(changes) {
  location.replace(linkTo(changes));
}

/**
 * @template T
 * @param {Answer<T> | undefined} answer
 */
export function loaded(answer) {
  return answer?.ok ? answer.value : undefined;
}

/** @param {string} name */
export function toggle(name) {
  if (!store.opened.delete(name)) store.opened.add(name);
  store.draw();
  store.refresh();
}

/**
 * Asks the game to do something. A refusal is kept under `place`, for the view to show there.
 * @param {string} place
 * @param {string} route
 * @param {object} [params]
 * @param {string} [typed]
 */
export async function act(place, route, params = {}, typed = undefined) {
  const answer = await post(route, params, typed);
  if (answer.ok) store.refusals.delete(place);
  else store.refusals.set(place, answer.error);
  store.refresh();
  return answer;
}
