// A game entered by hand. It is stored only once something has been entered.

import { SLOW_SECONDS, api } from "../api.js";
import { button, goTo, html, openDialog } from "../dom.js";
import { hasLeftCorrections, openCorrection } from "../game/correction.js";
import { GameSession } from "../game/session.js";
import { reporting } from "../messages.js";
import { loadView } from "../views/index.js";

/** Store a game, call `onStored`, and leave for its page. */
export async function createGame(body, onStored) {
  const { id } = await api("POST", "/games", body, { seconds: SLOW_SECONDS });
  onStored?.();
  await goTo(`/games/${id}`);
}

/** With a `photo` in which no board was found, the board is drawn over it, between `corners`. */
export async function enterByHand(rules, { photo, corners } = {}) {
  const view = await loadView(rules);
  if (view.byHand) return view.byHand(createGame);
  const empty = { ...rules.empty, tile_names: view.tileSets[0], corners };
  const draft = { ...(await api("POST", "/games/preview", { game: rules.name, position: empty })), photos: photo ? [photo] : [] };
  openCorrection(new GameSession(draft, view), view, undefined, (corrections, close) =>
    createGame({ game: rules.name, photo: photo?.id, position: corrections.reduce(view.corrected, draft.position) }, close));
}

/** Ask which of `games` it is. */
export function chooseAndEnter(games) {
  const choose = (rules) => reporting(async () => {
    await enterByHand(rules);
    dialog.close();
  });
  const dialog = openDialog("Which game?", html("div", { class: "stack" }, Object.values(games).map((rules) => button(rules.title, choose(rules)))));
}

/** Go on with a board that was being entered when the page was left. */
export async function resumeByHand(games) {
  for (const rules of Object.values(games)) {
    if (hasLeftCorrections({ game: rules.name, photos: [] }) || (await loadView(rules)).hasLeftCounts?.()) return enterByHand(rules);
  }
}
