// Views describe the page with `h`, and `patch` changes only what differs, so focus and scrolling survive each refresh.
// A string only ever becomes a text node or an attribute's value, never markup.

/**
 * @typedef {{ [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => unknown }} Handlers
 * @typedef {Handlers & { key?: string | number, [attribute: string]: unknown }} Props
 * @typedef {{ tag: string, props: Props, children: (View | string)[] }} View
 * @typedef {View | string | number | false | null | undefined} Child
 */

/**
 * @param {string} tag A tag and its classes, as in `button.quiet`.
 * @param {Props} props Attributes, `on...` handlers, and a `key` that tells it from its siblings.
 * @param {(Child | Child[])[]} children
 * @returns {View}
 */
export function h(tag, props = {}, ...children) {
  const [name = "div", ...classes] = tag.split(".");
  const shown = children.flat().filter((child) => child !== false && child !== null && child !== undefined);
  return {
    tag: name,
    props: { ...props, class: [...classes, props.class].filter(Boolean).join(" ") || undefined },
    children: shown.map((child) => (typeof child === "object" ? child : String(child))),
  };
}

/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();

/**
 * Makes the children of `parent` match `views`.
 * @param {Element} parent
 * @param {(View | string)[]} views
 */
export function patch(parent, views) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const identity = identityOf(drawn.get(node) ?? "");
    spare.set(identity, [...(spare.get(identity) ?? []), node]);
  }
  const nodes = views.map((view) => spare.get(identityOf(view))?.shift() ?? create(view, parent));
  // These go first, so that what stays need not be moved, which would cost it the focus.
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    update(node, views[index] ?? "");
  });
}

/** @param {View | string} view */
function identityOf(view) {
  return typeof view === "string" ? "" : `${view.tag} ${view.props.key ?? String(view.props.class).split(" ")[0]}`;
}

/**
 * @param {View | string} view
 * @param {Element} parent
 * @returns {ChildNode}
 */
function create(view, parent) {
  if (typeof view === "string") return document.createTextNode(view);
  if (view.tag === "svg" || parent instanceof SVGElement) {
    return document.createElementNS("http://www.w3.org/2000/svg", view.tag);
  }
  return document.createElement(view.tag);
}

/**
 * @param {ChildNode} node
 * @param {View | string} view
 */
function update(node, view) {
  if (typeof view === "string") {
    if (node.nodeValue !== view) node.nodeValue = view;
    return;
  }
  const element = /** @type {Element} */ (node);
  const old = drawn.get(element)?.props ?? {};
  drawn.set(element, view);
  patch(element, view.children);
  for (const name of Object.keys({ ...old, ...view.props })) {
    const value = view.props[name];
    if (name.startsWith("on") || name === "checked" || (name === "value" && element.tagName !== "OPTION")) {
      // The user changes these too, so it is the element that they are compared with.
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? null);
    } else if (name !== "key" && value !== old[name]) {
      if (value === undefined || value === null || value === false) element.removeAttribute(name);
      else element.setAttribute(name, value === true ? "" : String(value));
    }
  }
}

/**
 * The control that an event came from.
 * @param {Event} event
 */
export function control(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget);
}
