// Asks the game for what the present view shows, several times a second, and draws it.

import { get } from "./api.js";
import { changeList, loadChanges } from "./changes.js";
import { h, patch } from "./dom.js";
import { entityList, loadEntities } from "./entities.js";
import { inspector } from "./inspector.js";
import { resourceDetails, resourceList } from "./resources.js";
import { scheduleView } from "./schedule.js";
import { chosen, linkTo, store } from "./store.js";
import { stepBack, stepFrame, stepSystem, timeline, togglePause } from "./timeline.js";
import { typesView } from "./types.js";
import { watchList } from "./watches.js";
import { count, empty, iconButton, prose } from "./widgets.js";

/** @import { Routes, Status } from "./api.js" */
/** @import { View } from "./dom.js" */
/** @import { Data } from "./store.js" */

const REFRESH_MILLIS = 150;
const RETRY_MILLIS = 500;
const TYPES_MILLIS = 3000;

/**
 * @param {keyof Routes} route
 * @param {Record<string, string>} [params] Nothing is asked if one of them is empty.
 * @returns {Promise<Data>}
 */
const load = async (route, params = {}) =>
  Object.values(params).includes("") ? {} : { [route]: await get(route, params) };

let typesAskedAt = 0;

/**
 * For the lists of components and templates, which are long and seldom change.
 * @returns {Promise<Data>}
 */
async function loadTypesNowAndThen() {
  const { types } = store.data;
  if (types?.ok && performance.now() - typesAskedAt < TYPES_MILLIS) return { types };
  typesAskedAt = performance.now();
  return load("types");
}

const sidebar = () => h("aside.pane", {}, watchList(), changeList());

/** @typedef {{ name: string, title: string, load: (status: Status) => Promise<Data>[], draw: () => View[] }} Tab */

/** @type {[Tab, ...Tab[]]} */
const TABS = [
  {
    name: "",
    title: "Entities",
    load: (status) => [
      loadEntities(),
      load("entity", { entity: chosen("entity") }),
      loadTypesNowAndThen(),
      load("watches"),
      loadChanges(status),
    ],
    draw: () => [entityList(), inspector(), sidebar()],
  },
  {
    name: "resources",
    title: "Resources",
    load: (status) => [
      load("resources"),
      load("resource", { name: chosen("resource") }),
      load("watches"),
      loadChanges(status),
    ],
    draw: () => [resourceList(), resourceDetails(), sidebar()],
  },
  { name: "schedule", title: "Schedule", load: () => [load("schedule")], draw: scheduleView },
  { name: "types", title: "Types", load: () => [load("types")], draw: typesView },
];

const currentTab = () => TABS.find((tab) => tab.name === chosen("view")) ?? TABS[0];

async function fetchAll() {
  const selection = location.hash;
  const status = await get("status");
  store.trouble = status.ok ? null : status;
  if (!status.ok) return;
  if (store.status && store.status.run !== status.value.run) store.refusals.clear();
  store.status = status.value;
  const parts = await Promise.all(currentTab().load(status.value));
  // Otherwise these are of what was selected before, and another refresh is due.
  if (location.hash === selection) store.data = Object.assign({}, ...parts);
}

let isRefreshing = false;
let isDueAgain = false;
let timer = 0;

async function refresh() {
  isDueAgain = isRefreshing;
  if (isRefreshing) return;
  clearTimeout(timer);
  // A hidden page costs the game nothing.
  if (document.hidden) return;
  isRefreshing = true;
  const started = performance.now();
  await fetchAll();
  isRefreshing = false;
  // Where answers are slow, as in a huge world, it asks less often.
  const wait = store.trouble
    ? RETRY_MILLIS
    : Math.max(REFRESH_MILLIS, Math.min(2 * (performance.now() - started), 2000));
  timer = setTimeout(refresh, isDueAgain ? 0 : wait);
  draw();
}

function banner() {
  if (!store.trouble) return null;
  const { status, error } = store.trouble;
  const stale = store.status ? " What is shown is out of date." : "";
  const text =
    status === 0 ? "The game has stopped. This page reconnects when it starts again." : `Cannot connect: ${error}.`;
  return h("p.banner", { role: "alert" }, prose(text + stale));
}

function draw() {
  const { status, trouble } = store;
  const current = currentTab();
  const tabs = TABS.map((tab, index) =>
    h(
      "a",
      { href: linkTo({ view: tab.name }), title: `${index + 1}`, "aria-current": String(tab === current) },
      tab.title,
      tab.name === "schedule" &&
        Boolean(status?.failures) &&
        h("span.chip.bad", {}, `${count(status?.failures ?? 0)} failed`),
    ),
  );
  const state = trouble ? "Disconnected" : !status ? "Connecting" : status.paused ? "Paused" : "Live";
  const header = h(
    "header.top",
    {},
    h("h1", {}, h("img", { src: "icon.svg", alt: "" }), "Explorer"),
    h("nav.grow", {}, tabs),
    status && h("span.summary", {}, `${count(status.entities)} entities`),
    h("span.state", { class: state.toLowerCase(), role: "status" }, state),
    iconButton("theme", "Switch between light and dark", { onclick: switchTheme }),
  );
  const classes = `${current.name || "entities"} ${trouble ? "stale" : ""}`;
  const main = h(
    "main",
    { key: current.name, class: classes },
    status ? current.draw() : empty("Waiting for the game."),
  );
  patch(app, h("div", {}, header, banner(), main, status && timeline(status)).children);
}

function switchTheme() {
  const isDark = (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "")) === "dark";
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

/** @type {Record<string, () => unknown>} */
const SHORTCUTS = {
  p: togglePause,
  ".": stepFrame,
  ",": stepBack,
  s: stepSystem,
  "/": () => document.getElementById("match")?.focus(),
  ...Object.fromEntries(TABS.map((tab, index) => [index + 1, () => location.assign(linkTo({ view: tab.name }))])),
};

addEventListener("keydown", (event) => {
  const isTyping =
    event.target instanceof Element && event.target.matches("select, input:not([type=checkbox], [type=range])");
  const action = SHORTCUTS[event.key.toLowerCase()];
  if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

addEventListener("hashchange", ({ oldURL }) => {
  // What was selected before must not be shown, or edited, under the new selection.
  const before = new URLSearchParams(new URL(oldURL).hash.slice(1));
  for (const name of /** @type {const} */ (["entity", "resource"])) {
    if ((before.get(name) ?? "") !== chosen(name)) delete store.data[name];
  }
  for (const place of store.refusals.keys()) store.drafts.delete(place);
  store.refusals.clear();
  draw();
  refresh();
});
document.addEventListener("visibilitychange", refresh);

const root = document.documentElement;
const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const theme = localStorage.getItem("theme");
if (theme) root.dataset.theme = theme;
Object.assign(store, { draw, refresh });
draw();
refresh();
