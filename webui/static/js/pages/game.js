import { api, upload } from "../api.js";
import { assetUrl, byId } from "../dom.js";
import { recentGames } from "../game/names.js";
import { showGame } from "../game/screen.js";
import { loading } from "../messages.js";

/** The sample photo, read as any other, as a game that is not stored. */
async function sampleGame() {
  const url = assetUrl("sample.jpg");
  const photo = await (await fetch(url)).blob();
  const [{ width, height }, answer] = await Promise.all([createImageBitmap(photo), upload("/read", "photo", photo, { fields: { game: "blokus" } })]);
  const draft = await api("POST", "/games/preview", { game: answer.game, position: answer });
  return { ...draft, photos: [{ id: "sample", url, width, height }] };
}

await loading(async () => {
  const { id } = byId("game").dataset;
  const [game, { games }, recent] = await Promise.all([id ? api("GET", `/games/${id}`) : sampleGame(), api("GET", "/rules"), id ? recentGames() : []]);
  await showGame(game, games, recent);
  if (location.hash !== "#again") return;
  history.replaceState(null, "", location.pathname);
  byId("note").textContent = "This photo was here already. This is its game.";
});
