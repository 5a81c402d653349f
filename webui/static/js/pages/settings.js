import { api, isHost } from "../api.js";
import { byId, dropdown, html, segments, show } from "../dom.js";
import { SCORINGS } from "../game/players.js";
import { loading, reporting, toast } from "../messages.js";

/** What is shown as chosen is only ever what the server has said. */
function showDefaults(settings, games) {
  const change = (name) => reporting(async (value) => {
    showDefaults(settings, games);
    showDefaults(await api("PATCH", "/settings", { [name]: value || null }), games);
    toast("Saved.");
  });
  const gameChoices = [["auto", "Tell from the photo"], ...Object.values(games).map(({ name, title }) => [name, title])];
  const profileChoices = [["", "None: a shop-bought set"], ...settings.profiles.map((name) => [name, name])];
  show(byId("defaults"),
    html("fieldset", { class: "field" },
      html("legend", {}, "Scoring"), segments("scoring", SCORINGS, settings.scoring, change("scoring"), !isHost)),
    dropdown("Game", gameChoices, settings.game, change("game"), !isHost),
    settings.profiles.length > 0 && dropdown("Profile", profileChoices, settings.profile ?? "", change("profile"), !isHost));
}

await loading(async () => showDefaults(await api("GET", "/settings"), (await api("GET", "/rules")).games));
