// The computer's seat: choosing its colours, asking for its move, and showing that.

import { paletteOf } from "../colours.js";
import { button, dropdown, html, openDialog, showChanged } from "../dom.js";
import { whileOpen } from "../game/session.js";
import { notice, reporting } from "../messages.js";

const LEVELS = [["", "A person"], ["1", "Computer 1: a young child"], ["2", "Computer 2"], ["3", "Computer 3"], ["4", "Computer 4"], ["5", "Computer 5: its best"]];
// Another phone may have answered the question, or the server may be free again.
const ASK_AGAIN_MS = 2000;

/** The computer's `offer` for the table as it stands. It calls `changed` when that may be another. */
export class Seat {
  offer = null;
  /** Why it could not move, or null. */
  trouble = null;
  /** Until the answer comes, it is not known whether the last move was the one that was meant. */
  isAsking = false;
  #link;
  #changed;
  #timer;
  #asked = 0;

  constructor(link, changed) { [this.#link, this.#changed] = [link, changed]; }

  /** Call it when the play has changed. What was shown does not fit another board. */
  renew(isSameBoard) {
    if (!isSameBoard) [this.offer, this.trouble, this.isAsking] = [null, null, true];
    this.#ask();
  }

  keepAsLaid() { return this.#ask(true); }

  async #ask(keepAsLaid = false) {
    const [mine, game] = [++this.#asked, this.#link.play?.game];
    clearTimeout(this.#timer);
    const isSeated = game && !game.final && Object.keys(game.computer).length > 0;
    const [offer, trouble] = await (isSeated ? this.#link.askComputer(keepAsLaid).then((found) => [found, null], (error) => [null, error]) : [null, null]);
    if (mine !== this.#asked) return;
    [this.offer, this.trouble, this.isAsking] = [offer, trouble, false];
    if (offer?.laid || trouble?.mayPass) this.#timer = setTimeout(() => this.#ask(), ASK_AGAIN_MS);
    this.#changed();
  }
}

/** What to do with the computer's move, as a card; or null. */
export function seatCard({ offer, trouble }, view, palette, keepAsLaid) {
  if (trouble && trouble.code !== "offline") return { key: trouble.message, build: () => notice("warn", null, trouble.message) };
  if (!offer) return null;
  const words = offer.laid
    ? "The computer meant the move that is drawn. Lay that instead, or keep the piece where it lies."
    : `${offer.sure ? "Lay" : "If everyone has begun, lay"} the computer's piece as it is drawn.`;
  // A picture of the board does not show how high a segment is.
  const segment = offer.height && ` It has ${offer.piece}, and the ${offer.end} goes on its far end.`;
  return {
    key: JSON.stringify(offer),
    build: () => notice(offer.laid ? "warn" : "", null,
      html("div", { class: "cell-card" }, segment && view.pieceOf(offer, palette), html("p", {}, words, segment)),
      offer.laid && button("Keep it where it lies", reporting(keepAsLaid))),
  };
}

/** Segments differ from set to set, so the computer must have been shown this one. */
export const canBeSeated = ({ position }) => !position.arches || Boolean(position.kit);

export function openSeats(session, view) {
  if (!canBeSeated(session.game) && !Object.keys(session.game.computer).length) {
    return openDialog("The computer needs your set", html("p", {}, "It plays once the host has ", html("a", { href: "/kit" }, "taught blocksight your segments"), ", from the next game on."));
  }
  const fields = html("div", { class: "stack" });
  const dialog = openDialog("Who plays each colour?", html("p", { class: "small" },
    "On its turn the computer shows its piece, and one of you lays it. A game in which it sits, or has played, does not count in the standings."),
  fields, button("Done", () => dialog.close(), { class: "primary" }));
  whileOpen(dialog, session, () => {
    const { computer, position } = session.game;
    const [palette, colours] = [paletteOf(position.tile_names), view.seats({ answer: { sides: [] } })];
    const choose = (colour) => (level) => session.edit({ computer: { [colour]: Number(level) || null }, ...level && { players: { [colour]: "" } } });
    showChanged(fields, [computer, position.tile_names], () => colours.map((colour) =>
      html("div", { class: "seat" }, palette.swatch(colour), dropdown(palette.title(colour), LEVELS, String(computer[colour] ?? ""), choose(colour)))));
  });
}
