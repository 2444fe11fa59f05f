// The picture of requirements, exclusions and links. A type stands to the left of all that it requires or links to.

import { h } from "./dom.js";
import { chosen, linkTo } from "./store.js";
import { empty } from "./widgets.js";

/**
 * @import { ComponentType } from "./api.js"
 * @typedef {{ from: string, to: string, kind: "requires" | "excludes" | "links", label: string }} Edge
 * @typedef {{ x: number, y: number, width: number }} Box
 */

const ANY_ENTITY = "any entity";
/** Starts the name of a place that is kept free for a line. */
const GAP = " ";
const [BOX_HEIGHT, ROW_HEIGHT, GAP_HEIGHT, COLUMN_GAP, MARGIN, LETTER_WIDTH] = [28, 46, 12, 72, 36, 7.4];

/** @param {ComponentType[]} types */
export function graph(types) {
  const edges = types.flatMap(edgesOf);
  if (edges.length === 0) return empty("No component has `#[required]`, `#[excludes]` or `#[entity_link]`.");
  const columns = columnsOf(edges);
  const routes = edges.map((edge) => routeOf(edge, columns));
  const boxes = place(columns, routes);
  const width = Math.max(...[...boxes.values()].map((box) => box.x + box.width)) + MARGIN;
  const height = Math.max(...[...boxes.values()].map((box) => box.y)) + MARGIN;
  const selected = boxes.has(chosen("type")) ? chosen("type") : "";
  const markers = ["requires", "excludes", "links"].map((kind) =>
    h(
      "marker",
      {
        id: `end-${kind}`,
        class: kind,
        viewBox: "0 0 8 8",
        refX: 8,
        refY: 4,
        markerWidth: 6,
        markerHeight: 6,
        orient: "auto",
      },
      h("path", { d: kind === "excludes" ? "M6 0h2v8H6z" : "M0 0l8 4-8 4z" }),
    ),
  );
  const lines = edges.map((edge, index) =>
    h(
      "path.edge",
      {
        class: `${edge.kind} ${selected && edge.from !== selected && edge.to !== selected ? "faint" : ""}`,
        d: line((routes[index] ?? []).flatMap((name) => boxes.get(name) ?? [])),
        "marker-end": `url(#end-${edge.kind})`,
      },
      h("title", {}, edge.label),
    ),
  );
  const nodes = [...boxes]
    .filter(([name]) => !name.startsWith(GAP))
    .map(([name, { x, y, width }]) =>
      h(
        name === ANY_ENTITY ? "g.node.any" : "a.node",
        { key: name, href: name !== ANY_ENTITY && linkTo({ type: name }), "aria-current": String(name === selected) },
        h("rect", { x, y: y - BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: name === ANY_ENTITY ? 14 : 6 }),
        h("text", { x: x + width / 2, y: y + 4 }, name),
      ),
    );
  return h(
    "svg.graph",
    { width, height, "aria-label": "Requirements and links" },
    h("defs", {}, markers),
    lines,
    nodes,
  );
}

/**
 * @param {ComponentType} type
 * @returns {Edge[]}
 */
function edgesOf({ name: from, requires, excludes, links }) {
  /** @type {(kind: Edge["kind"], to: string, label: string) => Edge} */
  const edge = (kind, to, label) => ({ from, to, kind, label });
  return [
    ...requires.map((to) => edge("requires", to, `${from} requires ${to}`)),
    ...excludes.map((to) => edge("excludes", to, `${from} excludes ${to}`)),
    ...links.map(({ field, on_dead }) => edge("links", ANY_ENTITY, `${from}.${field}: ${on_dead ?? "not followed"}`)),
  ];
}

/**
 * The names in each column, from the right.
 * @param {Edge[]} edges
 */
function columnsOf(edges) {
  /** @type {Map<string, number>} */
  const depths = new Map();
  /** @type {(name: string) => number} */
  const depthOf = (name) => {
    if (!depths.has(name)) {
      // Two types may require each other.
      depths.set(name, 0);
      const targets = edges.filter(({ from, kind }) => from === name && kind !== "excludes");
      depths.set(name, Math.max(0, ...targets.map(({ to }) => depthOf(to) + 1)));
    }
    return depths.get(name) ?? 0;
  };
  /** @type {string[][]} */
  const columns = [];
  for (const name of new Set(edges.flatMap(({ from, to }) => [from, to]))) {
    const depth = depthOf(name);
    columns[depth] = [...(columns[depth] ?? []), name];
  }
  return columns.filter(Boolean);
}

/**
 * The places that an edge goes through. It adds a gap to each column that it crosses, so it never runs behind a box.
 * Edges to one type share their gaps.
 * @param {Edge} edge
 * @param {string[][]} columns
 */
function routeOf({ from, to, kind }, columns) {
  const [start = 0, end = 0] = [from, to].map((name) => columns.findIndex((names) => names.includes(name)));
  const gaps = [];
  for (let depth = Math.max(start, end) - 1; depth > Math.min(start, end); depth--) {
    const gap = `${GAP}${depth} ${kind} ${to}`;
    if (!columns[depth]?.includes(gap)) columns[depth]?.push(gap);
    gaps.push(gap);
  }
  return [from, ...(start > end ? gaps : gaps.reverse()), to];
}

/**
 * Puts each name near those that it points to, so that few lines cross.
 * @param {string[][]} columns
 * @param {string[][]} routes
 */
function place(columns, routes) {
  /** @type {Map<string, Box>} */
  const boxes = new Map();
  const widthOf = (/** @type {string} */ name) => (name.startsWith(GAP) ? 0 : name.length * LETTER_WIDTH + 24);
  const widths = columns.map((names) => Math.max(...names.map(widthOf)));
  const heightOf = (/** @type {string[]} */ names) =>
    names.reduce((sum, name) => sum + (name.startsWith(GAP) ? GAP_HEIGHT : ROW_HEIGHT), 0);
  const tallest = Math.max(...columns.map(heightOf));
  const wantedHeight = (/** @type {string} */ name) => {
    const next = routes.filter((route) => route.includes(name)).map((route) => route[route.indexOf(name) + 1] ?? "");
    const heights = next.flatMap((other) => boxes.get(other)?.y ?? []);
    return heights.reduce((sum, y) => sum + y, 0) / (heights.length || 1);
  };
  columns.forEach((names, depth) => {
    const x = widths.slice(depth + 1).reduce((sum, width) => sum + width + COLUMN_GAP, MARGIN);
    names.sort((a, b) => wantedHeight(a) - wantedHeight(b));
    names.forEach((name, row) => {
      const y = (MARGIN + tallest - heightOf(names) + heightOf([name])) / 2 + heightOf(names.slice(0, row));
      boxes.set(name, { x, y, width: widths[depth] ?? 0 });
    });
  });
  return boxes;
}

/**
 * An SVG path from the first box to the last, straight through those between.
 * @param {Box[]} boxes
 */
function line(boxes) {
  const curves = boxes.slice(1).map((to, index) => {
    const from = boxes[index] ?? to;
    if (from.x === to.x) return `${from.x},${from.y} C${from.x - 36},${from.y} ${to.x - 36},${to.y} ${to.x},${to.y}`;
    const [start, end] = from.x < to.x ? [from.x + from.width, to.x] : [from.x, to.x + to.width];
    const middle = (start + end) / 2;
    return `${start},${from.y} C${middle},${from.y} ${middle},${to.y} ${end},${to.y}`;
  });
  return `M${curves.join(" L")}`;
}
