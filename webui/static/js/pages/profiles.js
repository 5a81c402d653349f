import { api, isHost } from "../api.js";
import { button, byId, html, show } from "../dom.js";
import { confirming, counted, loading, reporting } from "../messages.js";
import { profilePath, sample, samples } from "../profiles.js";

/** [part, title, picture] for each thing that a profile holds. */
const partsOf = ({ palettes, lens, kit }, games) => [
  ...Object.entries(palettes).map(([game, palette]) => [game, `${games[game].title} colours`, samples(palette)]),
  lens.barrel !== 0 && ["lens", "Lens", html("p", { class: "small" }, `Bend: ${lens.barrel.toFixed(2)}`)],
  kit && ["blockness", "Block Ness set", html("div", { class: "row" },
    Object.entries(kit.sets).map(([colour, { rgb }]) => sample(colour, rgb)), counted(kit.lake.join("").replaceAll(".", "").length, "hole"))],
].filter(Boolean);

async function showProfiles() {
  const [settings, { games }] = await Promise.all([api("GET", "/settings"), api("GET", "/rules")]);
  const change = async (...request) => loading(showProfiles, await api(...request));

  async function card(name) {
    const [path, isInUse] = [profilePath(name), name === settings.profile];
    const removal = (what, where) => () => confirming(`Remove ${what}?`, "You would have to teach it again.", "Remove it", () => change("DELETE", where));
    const parts = await api("GET", path).then((profile) => partsOf(profile, games).map(([part, title, picture]) =>
      html("li", { class: "beside" }, html("div", {}, html("h3", {}, title), picture),
        isHost && button("Remove", removal(`“${title}” from ${name}`, `${path}/parts/${part}`), { "aria-label": `Remove ${title} from ${name}` }))),
    (error) => [html("li", {}, error.message)]);
    return html("section", { class: "card stack" },
      html("div", { class: "beside" }, html("h2", {}, name), isInUse && html("span", { class: "badge good" }, "In use")),
      parts.length ? html("ul", { class: "list" }, parts) : html("p", { class: "quiet" }, "It holds nothing."),
      isHost && html("div", { class: "actions" },
        button(isInUse ? "Stop using it" : "Use it", reporting(() => change("PATCH", "/settings", { profile: isInUse ? null : name }))),
        button("Delete the profile", removal(`the profile ${name}`, path))));
  }

  show(byId("profiles"), await Promise.all(settings.profiles.map(card)));
  byId("none").hidden = settings.profiles.length > 0;
}

await loading(showProfiles);
