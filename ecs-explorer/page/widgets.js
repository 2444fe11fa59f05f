// Small parts that several views use.

import { control, h } from "./dom.js";
import { linkTo, store } from "./store.js";

/** @import { Answer } from "./api.js" */
/** @import { Child, Props } from "./dom.js" */

/** @param {number} number */
export const count = (number) => number.toLocaleString("en");

/** @param {number} number */
export const rounded = (number) => String(Number(number.toPrecision(4)));

/** @param {number} size */
export function bytes(size) {
  if (size < 1024) return `${size} B`;
  return size < 2 ** 20 ? `${(size / 1024).toFixed(1)} KiB` : `${(size / 2 ** 20).toFixed(1)} MiB`;
}

/** @param {number} nanos */
export function duration(nanos) {
  return nanos < 1e6 ? `${(nanos / 1e3).toFixed(1)} µs` : `${(nanos / 1e6).toFixed(2)} ms`;
}

/**
 * `Hive["honey"]` as `Hive.honey`.
 * @param {string} path
 */
export const readable = (path) => path.replace(/\["([A-Za-z_]\w*)"\]/g, ".$1");

/**
 * Text in which `backticks` mark code, as in the library's messages and in doc comments.
 * @param {string} text
 */
export const prose = (text) => text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** @param {string} text */
export const empty = (text) => h("p.empty", {}, prose(text));

/** @param {string} text */
export const problem = (text) => h("p.problem", { role: "alert" }, prose(text));

/**
 * The refusal of the last action at this place, if there was one.
 * @param {string} place
 */
export function refusal(place) {
  const message = store.refusals.get(place);
  return message !== undefined && problem(message);
}

/**
 * The view of an answer, or else that it is awaited or was refused.
 * @template T
 * @param {Answer<T> | undefined} answer
 * @param {(value: T) => Child | Child[]} view
 * @returns {Child[]}
 */
export function when(answer, view) {
  if (!answer) return [empty(store.trouble ? "Not loaded." : "Loading…")];
  return answer.ok ? [view(answer.value)].flat() : [problem(answer.error)];
}

/**
 * @param {string} id
 * @param {string | null} [name]
 */
export function entityLink(id, name) {
  return h("a.entity", { href: linkTo({ view: "", entity: id }) }, name && `${name} `, h("span.id", {}, id));
}

/**
 * @param {string} label
 * @param {boolean} isOn
 * @param {(isOn: boolean) => unknown} set
 */
export function toggleSwitch(label, isOn, set) {
  return h("input.switch", {
    type: "checkbox",
    role: "switch",
    "aria-label": label,
    title: label,
    checked: isOn,
    onchange: (event) => set(control(event).checked),
  });
}

const ICONS = {
  play: "M5 3v10l8-5z",
  pause: "M5.5 3v10M10.5 3v10",
  back: "M4 3v10M12 3.5v9L6 8z",
  forward: "M12 3v10M4 3.5v9L10 8z",
  system: "M3 3v6h9M9 6l3 3-3 3",
  close: "M4 4l8 8M12 4l-8 8",
  watch: "M1.5 8.5h3l2-5 3 9 2-4h3",
  braces: "M6 3C3 3 6 8 2.5 8 6 8 3 13 6 13M10 3c3 0 0 5 3.5 5C10 8 13 13 10 13",
  right: "M6 4l4 4-4 4",
  left: "M10 4L6 8l4 4",
  down: "M4 6l4 4 4-4",
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2v12M8 5.5h5M8 8h6M8 10.5h5",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {Props} props
 */
export function iconButton(name, label, props) {
  return h("button.quiet", { type: "button", "aria-label": label, title: label, ...props }, icon(name));
}

/**
 * A line through points, stretched to fill its box.
 * @param {[number, number][]} points
 * @param {[number, number]} range The values at the bottom and at the top.
 * @param {string} label
 * @param {number} [marked] Where on the x axis to draw an upright line.
 */
export function plot(points, [low, high], label, marked) {
  const first = points[0]?.[0] ?? 0;
  const last = points.at(-1)?.[0] ?? 0;
  const across = (/** @type {number} */ x) => (((x - first) / (last - first || 1)) * 100).toFixed(2);
  const up = (/** @type {number} */ y) =>
    (high > low ? 96 - ((y - low) / (high - low)) * 92 : low ? 50 : 96).toFixed(2);
  const line = points.map(([x, y]) => `${across(x)},${up(y)}`).join(" ");
  return h(
    "svg.plot",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
    points.length > 1 && h("polygon", { points: `0,100 ${line} 100,100` }),
    h("polyline", { points: line }),
    marked !== undefined && marked < last && h("line", { x1: across(marked), x2: across(marked), y1: 0, y2: 100 }),
  );
}

/**
 * A bar that fills this share of its box.
 * @param {number} share
 */
export function bar(share) {
  return h("svg.bar", { "aria-hidden": "true" }, h("rect", { width: `${share * 100 || 0}%`, height: "100%", rx: 2 }));
}

/**
 * An old value and a new one.
 * @param {{ old: string | null, new: string | null }} change
 */
export function transition(change) {
  const [before, after] = [change.old ?? "nothing", change.new ?? "nothing"];
  return h(
    "span.transition",
    { title: `${before} → ${after}` },
    h("span.old", {}, before),
    " → ",
    h("span.new", {}, after),
  );
}

/**
 * Lets the arrow keys, Home and End move among the links of class `pick` in a list, and select them.
 * @param {KeyboardEvent} event
 */
export function moveInList(event) {
  const links = [.../** @type {NodeListOf<HTMLAnchorElement>} */ (control(event).querySelectorAll("a.pick"))];
  const at = links.findIndex((link) => link.closest("li, tr")?.contains(document.activeElement));
  const index = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: links.length - 1 }[event.key];
  const next = index === undefined ? undefined : links[index];
  if (!next) return;
  event.preventDefault();
  next.focus();
  location.replace(next.href);
}
