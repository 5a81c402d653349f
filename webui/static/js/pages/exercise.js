// Turn, flip, slide: a position as an exercise on the screen, or as sheets to hand out.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, byId, dropdown, html, icon, segments, show } from "../dom.js";
import { counted, loading, notice } from "../messages.js";
import { askerOf, noMove } from "../study/questions.js";
import * as sheets from "../study/sheets.js";
import { turnFlipSlide } from "../study/turn-flip-slide.js";
import { loadView } from "../views/index.js";

const MODES = [["try", "On the screen"], ["print", "Sheets to print"]];
const GRADES = [["1", "Easy"], ["2", "Medium"], ["3", "Hard"]];
const SHEETS = [["places", "Where can it go?"], ["samePieces", "Which are the same piece?"], ["allWays", "All the ways it can lie"]];

// The choices live in the address, so that a reload or a link gives the same exercise.
const choices = { mode: "try", sheet: "places", grade: "1", seed: "0", ...Object.fromEntries(new URLSearchParams(location.search)) };
const { id } = byId("exercise").dataset;
const ask = askerOf(id, choices.at);
const address = () => `?${new URLSearchParams(Object.entries(choices).filter(([, value]) => value != null))}`;
const choose = (changes) => {
  Object.assign(choices, changes);
  history.replaceState(null, "", address());
  return loading(showExercise);
};

/** The places found so far are kept while the tab is open. */
function onScreen(lesson) {
  const { colour, piece, hand, places, goal } = lesson;
  const key = `${id} ${colour} ${places.map(({ move }) => move)}`;
  const found = new Set(JSON.parse(sessionStorage.getItem(key)));
  const tally = html("strong", { id: "found" });
  const count = () => {
    sessionStorage.setItem(key, JSON.stringify([...found]));
    tally.textContent = `Found ${found.size} of ${places.length}.`;
  };
  async function check(move) {
    const answer = await ask("attempt", { colour, move });
    if (!answer.fits) return answer;
    if (found.has(answer.move)) return { ...answer, tone: "warn", message: "You have found this place already." };
    count(found.add(answer.move));
    const left = places.length - found.size;
    if (found.size < goal) return { ...answer, message: `${counted(goal - found.size, "more place")} to find.` };
    return { ...answer, message: left ? `You have done it! You can look for the other ${counted(left, "place")} too.` : "You have found every place!" };
  }
  count();
  return [
    html("p", { class: "small" }, lesson.turn, `Find ${lesson.wanted} for this ${lesson.palette.name(colour)} piece. `, tally),
    turnFlipSlide({ ...lesson, shape: hand[piece], check, places: () => places.filter(({ move }) => found.has(move)).map(({ cells }) => cells) }),
    button("Start again", () => choose(sessionStorage.removeItem(key)), { class: "link" }),
  ];
}

function onPaper(lesson, sheet) {
  const { hand, piece, palette, colour, turn, places, wanted } = lesson;
  const task = hand
    ? `${turn}Turn, flip and slide this ${palette.name(colour)} piece, and find ${wanted} where it may go. ` +
      (lesson.starts.length ? "A first piece must cover a ring." : "It must touch its own colour at a corner, and never along a side.")
    : `${turn}Find ${wanted} for this ${palette.name(colour)} segment, of ${piece}. Its length is the number of steps from foot to foot. ` +
      `The number on a segment is its height.${places[0].assumed ? " The set is not calibrated, so only places near the middle of the lake, or among the segments, are counted." : ""}`;
  const { title, front, back } = sheets[sheet]({ ...lesson, task });
  return [
    html("section", { id: "front", class: "card stack sheet" }, html("h1", {}, title), html("p", { class: "name-line" }, "Name"), front),
    html("section", { id: "back", class: "card stack sheet" }, html("h1", {}, "Answers"), back),
  ];
}

async function showExercise() {
  const asked = address();
  const [answer, { games }, exercise] = await Promise.all([
    ask("answer"), api("GET", "/rules"), ask("exercise", { colour: choices.colour, grade: choices.grade, seed: choices.seed }),
  ]);
  const { colour, moves, hand, starts } = exercise;
  const [view, palette, game] = [await loadView({ ...games[answer.game], starts }), paletteOf(answer.tile_names), { position: answer, answer }];
  if (asked !== address()) return;
  const placesOf = (name) => moves.filter((move) => move.piece === name);
  const pieces = [...new Set(moves.map((move) => move.piece))];
  const piece = pieces.includes(choices.piece) ? choices.piece : exercise.piece;
  const turn = exercise.is_due ? `It is ${palette.name(colour)}'s turn. ` : "";
  const places = placesOf(piece);
  const goal = Math.min(places.length, exercise.enough ?? Infinity);
  const lesson = { ...exercise, view, game, palette, piece, turn, places, goal, wanted: goal < places.length ? `${goal} places` : "every place" };
  // Block Ness has no pieces to turn or flip.
  const isOnPaper = !hand || choices.mode === "print";
  const sheet = (isOnPaper && hand && SHEETS.find(([name]) => name === choices.sheet)?.[0]) || "places";
  const needsBoard = sheet === "places";
  const settings = html("div", { class: "stack settings" },
    isOnPaper && hand && dropdown("Sheet", SHEETS, sheet, (chosen) => choose({ sheet: chosen })),
    segments("grade", GRADES, choices.grade, (grade) => choose({ grade, piece: null })),
    needsBoard && html("div", { class: "beside" },
      dropdown("Colour", view.seats(game).map((each) => [each, palette.title(each)]), colour, (chosen) => choose({ colour: chosen, piece: null })),
      piece && dropdown("Piece", pieces.map((each) => [each, `${each} (${counted(placesOf(each).length, "place")})`]), piece, (chosen) => choose({ piece: chosen }))),
    html("div", { class: "actions" },
      html("a", { class: "button", href: `/games/${id}` }, icon("left"), "Game"),
      !needsBoard && button("Other pieces", () => choose({ seed: Number(choices.seed) + 1 }), { "data-key": "other" }),
      isOnPaper && (piece || !needsBoard) && button([icon("print"), "Print"], () => print(), { class: "primary" })));
  const isEmpty = needsBoard && !piece;
  show(byId("exercise"),
    (isEmpty || !isOnPaper) && html("h1", { class: "unseen" }, "Turn, flip, slide"),
    hand && segments("mode", MODES, isOnPaper ? "print" : "try", (mode) => choose({ mode })),
    isEmpty ? [notice("warn", null, noMove(game, palette, colour), answer.finished ? " The game is over: choose an earlier move in its replay." : " If no other colour has one, use a photo from earlier in the game."), settings]
      : isOnPaper ? [settings, onPaper(lesson, sheet)] : [onScreen(lesson), settings]);
}

await loading(showExercise);
