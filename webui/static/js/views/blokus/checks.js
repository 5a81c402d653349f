// The patches that the reader was not sure of, the likeliest error first, each settled by one tap.

import { button, html } from "../../dom.js";
import { counted, notice } from "../../messages.js";
import { doubtsOf, placeOf } from "./cells.js";
import { closeUp, colourButtons } from "./close-up.js";

// Past this many, asking one by one is slower than a look at the whole board.
const HANDFUL = 5;

function patchCard(game, rules, palette, correct, check, left) {
  const { cells, read_as: read, stand_in: isStandIn } = check;
  const looks = read ? palette.name(read) : "empty";
  const text = isStandIn
    ? (read ? `This stand-in counts as a ${looks} piece. Tap to change that.` : "This is not a tile. Which colour does it stand in for?")
    : `${cells.length > 1 ? `These ${cells.length} cells look` : `${placeOf(game.position, cells[0])} looks`} ${looks}. Tap what is there.`;
  return {
    key: [check, left, game.position.corners, game.position.tile_names],
    build: () => notice(isStandIn && read ? "" : "warn", null,
      html("div", { class: "cell-card" },
        closeUp(game, cells, palette),
        html("div", {},
          html("p", { class: "small" }, text, left > 1 && ` (${left - 1} more after this.)`),
          colourButtons("What is there", rules.colours, palette, isStandIn && !read ? undefined : read, (colour) => correct({ cells, colour }))))),
  };
}

export function checkCards(game, rules, palette, { correct, openBoard, photoButton }) {
  const doubts = doubtsOf(game.position);
  const [cells, settled] = [doubts.flatMap((check) => check.cells), game.position.checks.filter((check) => !doubts.includes(check))];
  const many = {
    key: cells.length,
    build: () => notice("warn", null, html("p", {}, `The ${counted(cells.length, "ringed cell")} did not show clearly.`),
      html("div", { class: "actions" }, photoButton(), button("Check the board", openBoard))),
  };
  return {
    questions: doubts.length > HANDFUL ? [many] : doubts.slice(0, 1).map((check) => patchCard(game, rules, palette, correct, check, doubts.length)),
    remarks: settled.map((check) => patchCard(game, rules, palette, correct, check, 0)),
  };
}
