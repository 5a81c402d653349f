// Handing a link on.

import { button, html, icon } from "../dom.js";
import { toast } from "../messages.js";

/** The link as text that one tap selects, and buttons that copy it and give it to the share sheet. */
export function linkWithButtons(url, label) {
  const field = html("input", { type: "text", readonly: true, value: url, "aria-label": label, onfocus: () => field.select() });
  const copy = () => navigator.clipboard.writeText(url).then(() => toast("Copied."), () => field.focus());
  // Closing the sheet rejects too.
  const send = () => navigator.share({ url }).catch((error) => error.name === "AbortError" || copy());
  return [field, html("div", { class: "actions" },
    button("Copy the link", copy), navigator.share && button([icon("share"), "Send the link"], send, { class: "primary" }))];
}
