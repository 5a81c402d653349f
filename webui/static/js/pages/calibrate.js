import { api, upload } from "../api.js";
import { capitalised } from "../colours.js";
import { byId, html, show, svg } from "../dom.js";
import { notice, showingNews } from "../messages.js";
import { photoButtons } from "../photo-sources.js";

// A profile holds each colour as a share of the empty board's, which is drawn this bright.
const BOARD_WHITE = 225;
const STRAIGHT_LENS = 0.04;

const teach = (what, photo, query = "") =>
  upload(`/profiles/${encodeURIComponent(byId("name").value.trim())}/${what}${query}`, "photo", photo);
const saved = (...children) =>
  notice("good", "Saved", children, html("p", {}, html("a", { href: "/" }, "Score a game"), " with it."));

function sample([colour, shares]) {
  const fill = `rgb(${shares.map((share) => Math.round(share * BOARD_WHITE))})`;
  return html("span", { class: "tally" },
    svg("svg", { class: "swatch", viewBox: "0 0 1 1", "aria-hidden": "true" }, svg("rect", { width: 1, height: 1, rx: 0.18, fill })),
    capitalised(colour));
}

show(byId("colour-photo"), photoButtons(showingNews(byId("colour-news"), async (photo) => {
  const order = byId("order").value.split(/[\s,;]+/).filter(Boolean);
  const { palettes } = await teach("colours", photo, `?order=${encodeURIComponent(order)}`);
  return saved(html("p", {}, "Check that each name has the right tile:"),
    Object.values(palettes).map((colours) => html("div", { class: "row" }, Object.entries(colours).map(sample))));
})));
show(byId("lens-photo"), photoButtons(showingNews(byId("lens-news"), async (photo) => {
  const { lens: { barrel } } = await teach("lens", photo);
  return saved(html("p", {}, Math.abs(barrel) < STRAIGHT_LENS
    ? "This lens hardly bends the board."
    : "This lens bends the board, and that will be undone. For another camera, choose another profile in Settings."));
})));
api("GET", "/settings").then(({ profile }) => profile && (byId("name").value = profile));
