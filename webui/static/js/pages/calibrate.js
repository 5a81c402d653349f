import { upload } from "../api.js";
import { byId, html, show } from "../dom.js";
import { loading, notice, showingNews, waitingFor } from "../messages.js";
import { photoButtons } from "../photo-sources.js";
import { profileField, samples } from "../profiles.js";

const STRAIGHT_LENS = 0.04;

const saved = (...children) => notice("good", "Saved", children,
  html("p", {}, html("a", { href: "/" }, "Score a game"), " with it, or ", html("a", { href: "/profiles" }, "see your profiles"), "."));

await loading(async () => {
  const field = await profileField();
  const teach = (what, photo) => waitingFor("Reading the photo…", (signal) => upload(`${field.path()}/${what}`, "photo", photo, { signal }));
  show(byId("profile"), field.element);

  show(byId("colour-photo"), photoButtons(showingNews(byId("colour-news"), async (photo) => {
    const order = byId("order").value.split(/[\s,;]+/).filter(Boolean);
    const { palettes } = await teach(`colours?order=${encodeURIComponent(order)}`, photo);
    return saved(html("p", {}, "Check that each name has the right tile:"), Object.values(palettes).map(samples));
  })));

  show(byId("lens-photo"), photoButtons(showingNews(byId("lens-news"), async (photo) => {
    const { lens: { barrel } } = await teach("lens", photo);
    return saved(html("p", {}, Math.abs(barrel) < STRAIGHT_LENS
      ? "This lens hardly bends the board."
      : "This lens bends the board, and that will be undone. For another camera, choose another profile in Settings."));
  })));
});
