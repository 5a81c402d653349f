// The moments that decided a game, each a chance to find a better move.

import { button, dropdown, html, openDialog, show } from "../dom.js";
import { counted, reporting, showingNews } from "../messages.js";
import { boardPicture } from "./board.js";
import { askerOf } from "./questions.js";
import { turnFlipSlide } from "./turn-flip-slide.js";

async function findBetterMove(game, view, before, palette, who, { move: number, colour, played, played_cells: cells, piece: first }) {
  const ask = askerOf(game.id, number - 1);
  const { hand, starts } = await ask("exercise", { colour });
  const [offers, tool] = [html("div", { class: "offers", role: "group", "aria-label": "Pieces in hand" }), html("div")];
  async function check(move) {
    const answer = await ask("attempt", { colour, move, played });
    return { ...answer, tone: answer.fits && !answer.is_better ? "warn" : null };
  }
  function take(piece) {
    show(offers, Object.keys(hand).map((each) =>
      button(view.pieceOf({ piece: each, colour }, palette), () => take(each), { "aria-pressed": String(each === piece), "data-key": each })));
    show(tool, turnFlipSlide({ view, game: before, palette, colour, shape: hand[piece], starts, check, places: () => [cells] }));
  }
  take(first);
  openDialog("Find a better move", html("p", { class: "small" }, `At move ${number}, ${who} played on the small squares.`), offers, tool);
  offers.querySelector("[aria-pressed=true]").scrollIntoView({ inline: "center", block: "nearest" });
}

/** `after(count)` is the game after so many moves. */
export function review(game, view, palette, after) {
  const who = (colour) => game.players[colour] || palette.title(colour);
  function moment(each) {
    const before = after(each.move - 1);
    const board = (label, key) => [
      html("p", { class: "small centred" }, label),
      boardPicture(view, before, palette, `${label}: ${each[key]}`, { placement: { colour: each.colour, cells: each[`${key}_cells`] } }),
    ];
    const better = html("div", { class: "unrevealed" }, button("Show the better move", () => better.replaceWith(html("div", {}, board("Better", "better")))));
    return html("section", { class: "moment stack" },
      html("h3", {}, palette.swatch(each.colour), ` Move ${each.move}, by ${who(each.colour)}: about ${counted(each.cost, "square")}`),
      html("div", { class: "pair" }, html("div", {}, board("Played", "played")), better),
      html("p", {}, each.message),
      button("Find a better move", reporting(() => findBetterMove(game, view, before, palette, who(each.colour), each))));
  }
  const content = html("div", { role: "status" });
  async function open(colour) {
    // Each question gets a place of its own, so that a slow answer cannot cover a later one.
    show(content, html("div", { class: "stack" }));
    await showingNews(content.firstChild, async () => {
      const { moments } = await askerOf(game.id)("review", { colour: colour || null });
      return moments.length ? moments.map(moment) : html("p", {}, "The computer found no clearly better move.");
    })();
    whole.scrollIntoView({ block: "start" });
  }
  const players = Object.keys(game.answer.colours).map((each) => [each, game.players[each] ? `${who(each)} (${palette.name(each)})` : who(each)]);
  const whole = html("div", { class: "stack" }, dropdown("Whose moves?", [["", "Everyone's"], ...players], "", open), content);
  open();
  return whole;
}
