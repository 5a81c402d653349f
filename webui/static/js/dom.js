// Building elements. Strings become text nodes, never markup, so a player's name stays a name.

const SVG = "http://www.w3.org/2000/svg";

export const assetUrl = (path) => new URL(`../${path}`, import.meta.url).href;
export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/** `html("p", {class: "quiet", onclick}, "text", child)`. False and null children are left out. */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

export const icon = (name) =>
  svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: assetUrl(`icons.svg#${name}`) }));

/** While an action that it started is under way, it takes no second tap. */
export function button(label, action, attributes = {}) {
  async function onclick(event) {
    if (element.hasAttribute("aria-busy")) return;
    const outcome = action(event);
    if (!(outcome instanceof Promise)) return;
    element.setAttribute("aria-busy", "true");
    await outcome.finally(() => element.removeAttribute("aria-busy"));
  }
  const element = html("button", { type: "button", onclick, ...attributes }, label);
  return element;
}

/** Never resolves, so that the button that led here stays busy until the next page shows. */
export const goTo = (url) => new Promise(() => location.assign(url));

export const tick = (label, checked, change) =>
  html("label", { class: "tick" },
    html("input", { type: "checkbox", checked, "data-key": label, onchange: ({ target }) => change(target.checked) }), label);

/** Replace the children. Focus moves to the new element that has the old one's `data-key`. */
export function show(container, ...children) {
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.replaceChildren(...present(children));
  if (key) container.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

const lastShown = new WeakMap();

/** Like `show`, but only when `state` has changed: typing, taps and live regions go undisturbed. */
export function showChanged(container, state, build) {
  const text = JSON.stringify(state);
  if (lastShown.get(container) === text) return;
  lastShown.set(container, text);
  show(container, build());
}

/** Radio buttons side by side. `choices` is [[value, label], ...]. */
export function segments(name, choices, chosen, choose, disabled = false) {
  const option = ([value, label]) =>
    html("label", {},
      html("input", {
        type: "radio", name, value, disabled, checked: value === chosen,
        "data-key": `${name}-${value}`, onchange: () => choose(value),
      }),
      html("span", {}, label));
  return html("div", { class: "segments" }, choices.map(option));
}

export function dropdown(label, choices, chosen, choose, disabled = false) {
  const options = choices.map(([value, text]) => html("option", { value, selected: value === chosen }, text));
  const onchange = (event) => choose(event.target.value);
  return html("label", { class: "field" },
    html("span", {}, label),
    html("select", { onchange, disabled, "data-key": label }, options));
}

/** Open a modal dialog, which removes itself when closed. */
export function openDialog(title, ...children) {
  const close = button(icon("close"), () => dialog.close(), { class: "plain", "aria-label": "Close" });
  const dialog = html("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    html("div", { class: "stack" }, html("div", { class: "dialog-head" }, html("h2", {}, title), close), children));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
