// Telling the user what happened.

import { button, byId, html, openDialog, show, showChanged } from "./dom.js";

const TOAST_MS = 3000;
const READING_MS_PER_LETTER = 45;

export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

export const listed = (words) => new Intl.ListFormat("en-GB").format(words);
export const dayOf = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
export const timeOf = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function toast(message) {
  const element = html("p", { class: "toast", role: "status" }, message);
  // An open dialog lies over everything else.
  const place = [...document.querySelectorAll("dialog[open]")].pop() ?? byId("toasts");
  for (const earlier of document.querySelectorAll(".toast")) earlier.remove();
  place.append(element);
  setTimeout(() => element.remove(), TOAST_MS + READING_MS_PER_LETTER * message.length);
}

const announcer = byId("announcer");

/** Say something to screen readers only. */
export function announce(message) {
  // Behind an open dialog it would not be heard.
  const place = document.querySelector("dialog[open]") ?? document.body;
  if (announcer.parentElement !== place) place.append(announcer);
  announcer.textContent = message;
}

/** `tone` is "good", "warn" or "bad". */
export const notice = (tone, title, ...children) =>
  html("div", { class: `notice ${tone}` }, title && html("h2", {}, title), children);

/** Wrap a slow action so that `container` shows that it runs, and then its result or failure. */
export const showingNews = (container, action) => async (...parameters) => {
  show(container, html("p", { class: "quiet" }, "Working…"));
  try {
    show(container, await action(...parameters));
  } catch (error) {
    if (typeof error.code !== "string") throw error;
    show(container, notice("bad", null, error.message));
  }
};

/** Wrap an action so that its failure is shown as a toast. */
export const reporting = (action) => async (...parameters) => {
  try {
    await action(...parameters);
  } catch (error) {
    if (typeof error.code !== "string") throw error;
    if (error.code !== "cancelled") toast(error.message);
  }
};

/** Fill a page by `load`. If that fails, say why at the top, with a way to try again. */
export async function loading(load) {
  try {
    await load();
    show(byId("page-trouble"));
  } catch (error) {
    if (typeof error.code !== "string") throw error;
    show(byId("page-trouble"), notice("bad", null, html("p", {}, error.message), button("Try again", () => loading(load))));
  }
}

/** Ask before something that cannot be undone. */
export function confirming(title, consequence, label, action) {
  const act = reporting(async () => {
    await action();
    dialog.close();
  });
  const dialog = openDialog(title, html("p", {}, consequence),
    html("div", { class: "actions" }, button("Keep it", () => dialog.close()), button(label, act, { class: "danger" })));
}

/** {element, tell(text, share)}: what is under way, with a bar that fills if the share that is done is known. */
export function progressBar(label) {
  const [bar, line] = [html("progress", { "aria-label": label }), html("p", { role: "status" })];
  function tell(text, share) {
    showChanged(line, text, () => text);
    if (share === undefined) bar.removeAttribute("value");
    else bar.value = share;
  }
  return { element: html("div", { class: "stack" }, bar, line), tell };
}

/** Show that `work(signal, tell)` is under way, with a way to cancel it. */
export async function waitingFor(title, work) {
  const [stop, progress] = [new AbortController(), progressBar(title)];
  const dialog = openDialog(title, progress.element, button("Cancel", () => dialog.close()));
  dialog.addEventListener("close", () => stop.abort());
  try {
    return await work(stop.signal, progress.tell);
  } finally {
    dialog.close();
  }
}
