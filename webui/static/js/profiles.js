// What the pages that teach or show a profile share.

import { ApiError, api } from "./api.js";
import { capitalised } from "./colours.js";
import { html, svg } from "./dom.js";

const FIRST_NAME = "Our set";
// A profile holds each colour as a share of the empty board's. The brightest is drawn this bright.
const BRIGHTEST = 240;

export function profilePath(name) {
  if (!name.trim()) throw new ApiError("no-name", "Type a name for the profile first.", 400);
  return `/profiles/${encodeURIComponent(name.trim())}`;
}

/**
 * The field for the profile to save to: {element, input, path()}. Saving switches all of a profile
 * on, so it offers the one in use, or else a name that none has.
 */
export async function profileField() {
  const { profile, profiles } = await api("GET", "/settings");
  const names = Array.from({ length: profiles.length + 1 }, (_, at) => (at ? `${FIRST_NAME} ${at + 1}` : FIRST_NAME));
  const warning = html("span", { class: "small", role: "status" });
  const input = html("input", {
    type: "text", maxlength: 40, required: true, value: profile ?? names.find((name) => !profiles.includes(name)),
    oninput() {
      const isDormant = input.value.trim() !== profile && profiles.includes(input.value.trim());
      warning.textContent = isDormant ? "This profile is not in use now. Saving to it switches on all that it holds." : "";
    },
  });
  const element = html("div", { class: "field" }, html("label", { class: "field" }, html("span", {}, "Profile name"), input), warning);
  return { element, input, exists: () => profiles.includes(input.value.trim()), path: () => profilePath(input.value) };
}

export const sample = (name, fill) =>
  html("span", { class: "tally" },
    svg("svg", { class: "swatch", viewBox: "0 0 1 1", "aria-hidden": "true" }, svg("rect", { width: 1, height: 1, rx: 0.18, fill })), capitalised(name));

/** A palette's tiles as the camera saw them, beside the empty board. */
export function samples(palette) {
  const scale = BRIGHTEST / Math.max(1, ...Object.values(palette).flat());
  return html("div", { class: "row" }, Object.entries({ ...palette, board: [1, 1, 1] }).map(([name, shares]) =>
    sample(name, `rgb(${shares.map((share) => Math.round(share * scale))})`)));
}
