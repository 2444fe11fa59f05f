// Pausing, stepping, and dragging back through recent frames.

import { control, h } from "./dom.js";
import { act, store } from "./store.js";
import { bytes, icon, iconButton, prose, refusal, toggleSwitch } from "./widgets.js";

/** @import { Status } from "./api.js" */

/** The frame that the user has asked for, until the game shows it. @type {number | null} */
let wanted = null;
let isRewinding = false;

/**
 * A drag gives many of these, so only the last is sent once the game is free.
 * @param {number} frame
 */
export async function rewind(frame) {
  wanted = frame;
  if (isRewinding) return;
  isRewinding = true;
  // While the game plays, the oldest frames are going.
  if (!store.status?.paused) noteStatus(await act("time", "pause"));
  for (let sent = null; sent !== wanted; ) {
    sent = wanted;
    noteStatus(await act("time", "rewind", { frame: Math.max(sent, store.status?.history.first ?? 0) }));
  }
  isRewinding = false;
  wanted = null;
}

/**
 * The routes that move time answer with the status.
 * @param {import("./api.js").Answer<unknown>} answer
 */
function noteStatus(answer) {
  if (answer.ok) store.status = /** @type {Status} */ (answer.value);
}

export const togglePause = async () => noteStatus(await act("time", store.status?.paused ? "resume" : "pause"));
export const stepFrame = async () => noteStatus(await act("time", "step", { by: "frame" }));
export const stepSystem = async () => noteStatus(await act("time", "step", { by: "system" }));

function canGoBack() {
  return (store.status?.history.first ?? Infinity) < (store.status?.frame ?? 0);
}

export function stepBack() {
  if (store.status && canGoBack()) rewind((wanted ?? store.status.frame) - 1);
}

/** @param {Status} status */
export function timeline(status) {
  const { paused, history } = status;
  return h(
    "footer",
    {},
    refusal("time"),
    h(
      "button.primary",
      { type: "button", title: "P", onclick: togglePause },
      icon(paused ? "play" : "pause"),
      paused ? "Resume" : "Pause",
    ),
    iconButton("back", "Back a frame (,)", { disabled: !canGoBack(), onclick: stepBack }),
    h("button", { type: "button", title: "Step a frame (.)", onclick: stepFrame }, icon("forward"), "Frame"),
    h("button", { type: "button", title: "Step a system (S)", onclick: stepSystem }, icon("system"), "System"),
    h(
      "div.position",
      {},
      h("strong", {}, `Frame ${status.frame}`),
      h("span.summary", { title: describe(status) }, describe(status)),
    ),
    track(status),
    h(
      "label.history",
      {},
      toggleSwitch("History", history.enabled, (enabled) => act("time", "history", { enabled })),
      h("span", {}, "History", h("span.summary", {}, `${bytes(history.bytes)} of ${bytes(history.max_bytes)}`)),
    ),
  );
}

/** @param {Status} status */
function describe({ paused, paused_by, within, frame, history }) {
  const cause = paused_by === null ? "" : "watch: ";
  if (within) return `${cause}${within.stage ?? ""}, after ${within.after}`;
  if (!paused) return "playing";
  const ahead = (history.last ?? frame) - frame;
  return ahead > 0 ? `resuming drops ${ahead} later` : `${cause}paused`;
}

/** @param {Status} status */
function track({ frame, history: { enabled, error, first, last } }) {
  if (error) return h("p.track.warn", { role: "status", title: error }, h("span", {}, prose(`No history: ${error}`)));
  if (first === null || last === null)
    return h("p.track.note", {}, enabled ? "No frame has been kept yet." : "History is off.");
  return h(
    "div.track",
    {},
    h("span.id", {}, first),
    h("input", {
      type: "range",
      "aria-label": "Timeline",
      min: first,
      max: last,
      value: String(wanted ?? frame),
      oninput: (event) => rewind(Number(control(event).value)),
    }),
    h("span.id", {}, last),
  );
}
