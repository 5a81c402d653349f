// Telling the user what happened.

import { byId, html, show } from "./dom.js";

const TOAST_MS = 3000;
const READING_MS_PER_LETTER = 45;

export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

export function toast(message) {
  const element = html("p", { class: "toast" }, message);
  byId("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MS + READING_MS_PER_LETTER * message.length);
}

/** Say something to screen readers only. */
export function announce(message) {
  byId("announcer").textContent = message;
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
    toast(error.message);
  }
};
