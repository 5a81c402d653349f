import { api, apiUrl, isHost } from "../api.js";
import { byId, dropdown, html, segments, show } from "../dom.js";
import { SCORINGS } from "../game/players-form.js";
import { reporting, toast } from "../messages.js";

async function showDefaults() {
  const [settings, { games }] = await Promise.all([api("GET", "/settings"), api("GET", "/rules")]);
  const change = (name) => reporting(async (value) => {
    await api("PATCH", "/settings", { [name]: value });
    toast("Saved.");
  });
  const gameChoices = [["auto", "Tell from the photo"], ...Object.values(games).map(({ name, title }) => [name, title])];
  const profileChoices = [["", "None: a shop-bought set"], ...settings.profiles.map((name) => [name, name])];
  show(byId("defaults"),
    html("fieldset", { class: "field" },
      html("legend", {}, "Scoring"), segments("scoring", SCORINGS, settings.scoring, change("scoring"), !isHost)),
    dropdown("Game", gameChoices, settings.game, change("game"), !isHost),
    settings.profiles.length > 0 &&
      dropdown("Profile", profileChoices, settings.profile ?? "", (name) => change("profile")(name || null), !isHost));
}

const showInvitation = reporting(async (method) => {
  const { url } = await api(method, "/invitation");
  byId("join-url").textContent = url;
  byId("qr").src = apiUrl(`/invitation.svg?${Date.now()}`);
});

byId("renew")?.addEventListener("click", () => showInvitation("POST"));
if (byId("qr")) showInvitation("GET");
await reporting(showDefaults)();
