// The patches that the reader was not sure of, the likeliest error first, each settled by one tap.

import { button, html } from "../../dom.js";
import { counted, notice } from "../../messages.js";
import { doubtsOf } from "./cells.js";
import { closeUp, colourButtons } from "./close-up.js";

// Past this many, asking one by one is slower than a look at the whole board.
const HANDFUL = 5;
/** Advice that something lay on the board, and hid the squares that are in doubt. */
export const IN_THE_WAY = ["hand", "loose-piece", "covered"];

function patchCard(game, rules, palette, { correct, who }, check, left) {
  const { cells, read_as: read, stand_in: isStandIn } = check;
  const [looks, isCounted] = [read ? palette.name(read) : "empty", isStandIn && read];
  const text = isStandIn
    ? (read ? `This is not a tile. It counts as a piece of ${who(read)}'s. Tap its colour.` : "This is not a tile. Which colour does it stand in for?")
    : `${cells.length > 1 ? `The ${cells.length} ringed squares look` : "The ringed square looks"} ${looks}. Tap what is there.`;
  return {
    key: [check, left, text, game.position.corners],
    build: (dismiss) => notice(isCounted ? "" : "warn", null,
      html("div", { class: "cell-card" }, closeUp(game, cells, palette), html("p", {}, text, left > 1 && ` (${left - 1} more after this.)`)),
      colourButtons("What is there", rules.colours, palette, isStandIn && !read ? undefined : read,
        (colour) => (isCounted && colour === read ? dismiss() : correct({ cells, colour })))),
  };
}

export function checkCards(game, rules, palette, actions) {
  const doubts = doubtsOf(game.position);
  const [cells, settled] = [doubts.flatMap((check) => check.cells), game.position.checks.filter((check) => !doubts.includes(check))];
  const obstacle = game.answer.advice.find(({ code }) => IN_THE_WAY.includes(code));
  const text = obstacle?.message ?? `The ${counted(cells.length, "ringed square")} did not show clearly.`;
  const many = {
    key: text,
    build: () => notice("warn", null, html("p", {}, text),
      html("div", { class: "actions" }, actions.photoButton(obstacle && "Take it again"), button("Check the board", actions.openBoard))),
  };
  return {
    questions: doubts.length > (obstacle ? 0 : HANDFUL) ? [many] : doubts.slice(0, 1).map((check) => patchCard(game, rules, palette, actions, check, doubts.length)),
    remarks: settled.map((check) => patchCard(game, rules, palette, actions, check, 0)),
  };
}
