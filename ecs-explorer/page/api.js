// The JSON routes, and the shapes of their answers.

/**
 * @typedef {{ enabled: boolean, first: number | null, last: number | null, bytes: number, max_bytes: number,
 *   error: string | null }} History
 * @typedef {{ run: string, frame: number, paused: boolean, paused_by: number | null, entities: number, failures: number,
 *   within: { stage: string | null, after: string } | null, history: History }} Status
 * @typedef {{ id: string, name: string | null, enabled: boolean, components: string[], children: number }} EntityRow
 * @typedef {{ total: number, entities: EntityRow[] }} EntityPage
 * @typedef {{ path: string, label: string, depth: number, json: string | null, parts: number | null }} Field
 * @typedef {{ fields: Field[], clipped: boolean, unreadable: string | null }} Form
 * @typedef {Form & { name: string, doc: string, enabled: boolean, debug: string | null }} Component
 * @typedef {{ total: number, first: { component: string, field: string, entity: string, name: string | null }[] }} Links
 * @typedef {{ id: string, name: string | null, enabled: boolean, components: Component[], links: Links,
 *   linked_from: Links, families: string[] }} Entity
 * @typedef {{ name: string, module: string, doc: string }} Described
 * @typedef {{ name: string, path: string, doc: string, stage: string, enabled: boolean, reads: string[],
 *   writes: string[], commands: boolean, nanos: number[] }} System
 * @typedef {{ frame: number, system: string | null, message: string }} Failure
 * @typedef {{ name: string | null, threads: number, systems: System[], warnings: string[], failures: Failure[] }} Schedule
 * @typedef {{ name: string, path: string, doc: string, count: number, size: number, requires: string[],
 *   excludes: string[], fields: { name: string, type: string }[],
 *   links: { field: string, on_dead: string | null }[] }} ComponentType
 * @typedef {{ tables: number, components: ComponentType[], resources: Described[], events: Described[],
 *   families: Described[], templates: string[] }} Types
 * @typedef {{ entity: string | null, path: string, old: string | null, new: string | null }} Change
 * @typedef {{ id: number, entity: string | null, path: string, pause: boolean, value: string | null,
 *   samples: [number, number][],
 *   log: { frame: number, system: string, old: string | null, new: string | null }[] }} Watch
 *
 * @typedef {object} Routes
 * @property {Status} status
 * @property {EntityPage} entities
 * @property {Entity} entity
 * @property {{ resources: (Described & { state: boolean })[] }} resources
 * @property {Form} resource
 * @property {Schedule} schedule
 * @property {Types} types
 * @property {{ frame: number, total: number, changes: Change[] }} changes
 * @property {{ watches: Watch[] }} watches
 */

/**
 * `status` is 0 if nothing has answered.
 * @template T
 * @typedef {{ ok: true, value: T } | { ok: false, status: number, error: string }} Answer
 */

/**
 * @template T
 * @param {string} url
 * @param {RequestInit} [init]
 * @returns {Promise<Answer<T>>}
 */
async function request(url, init) {
  try {
    const response = await fetch(url, init);
    const body = await response.json().catch(() => null);
    if (response.ok && body) return { ok: true, value: body };
    return { ok: false, status: response.status, error: body?.error ?? `${response.status} ${response.statusText}` };
  } catch {
    return { ok: false, status: 0, error: "the game cannot be reached" };
  }
}

/**
 * @template {keyof Routes} Route
 * @param {Route} route
 * @param {Record<string, string | number | boolean>} [params]
 * @returns {Promise<Answer<Routes[Route]>>}
 */
export function get(route, params = {}) {
  return request(`api/${route}?${new URLSearchParams(Object.entries(params).map(([key, it]) => [key, `${it}`]))}`);
}

/**
 * @param {string} route
 * @param {object} params
 * @param {string} [typed] What the user has typed for `value`. What is not JSON is taken as a string.
 * @returns {Promise<Answer<{ entity?: string }>>}
 */
export function post(route, params, typed) {
  let body = JSON.stringify(params);
  // JSON goes in as it was typed, since parsing it would round a large integer.
  if (typed !== undefined)
    body = `${body.slice(0, -1)},"value":${isJson(typed) ? typed : JSON.stringify(typed.trim())}}`;
  return request(`api/${route}`, { method: "POST", body, headers: { "Content-Type": "application/json" } });
}

/** @param {string} text */
function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
