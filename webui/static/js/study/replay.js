// The game again, on a slider.

import { paletteOf } from "../colours.js";
import { button, html, icon, openDialog, show } from "../dom.js";
import { exportButton } from "../game/more.js";
import { notice } from "../messages.js";
import { boardPicture, withPosition } from "./board.js";
import { chart } from "./chart.js";
import { askerOf } from "./questions.js";
import { review } from "./review.js";

// These only ever rise, by much the same for everyone, so a chart of them shows nothing.
const TOTALS = ["Squares", "Segments"];

export async function openReplay(session, view) {
  await session.saved();
  const { game } = session;
  const [palette, { steps }] = [paletteOf(game.position.tile_names), await askerOf(game.id)("replay")];
  const last = steps.length - 1;
  const charts = Object.keys(steps[last].series).filter((title) => !TOTALS.includes(title))
    .map((title) => chart(title, steps.map(({ series }) => series[title]), palette));
  const [board, caption] = [html("div"), html("div", { class: "caption small", role: "status" })];
  const exercise = html("a", { class: "button" }, icon("print"), "Exercise");
  const tip = html("p", { class: "quiet small" }, "Go back to any move to make an exercise of it.");
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Move", oninput: () => draw(slider.valueAsNumber) });
  const step = (side, by, label) => button(icon(side), () => draw(slider.valueAsNumber + by), { "aria-label": label });
  const after = (count) => withPosition(game, steps[count].position);

  function draw(wanted) {
    slider.value = wanted;
    const at = slider.valueAsNumber;
    const { move, text, foul } = steps[at];
    show(board, boardPicture(view, after(at), palette, `The board after move ${at}`, foul ? { fouls: [{ ...foul, cells: move.cells }] } : { latest: move?.cells }));
    // The rest of a foul's message says how to put it right, and it is too late for that.
    show(caption, at ? `Move ${at}. ${text}` : text, foul && notice("bad", null, `A foul that was let stand. ${foul.message.split(". ")[0].replace(/\.?$/, ".")}`));
    exercise.href = `/games/${game.id}/exercise?at=${at}`;
    exercise.hidden = at === last && Boolean(game.answer.finished);
    tip.hidden = !exercise.hidden;
    charts.forEach(({ pointAt }) => pointAt(at));
  }

  const reviewing = button([icon("bulb"), "What decided the game?"], () => reviewing.replaceWith(review(game, view, palette, after)), { class: "primary" });
  const fouls = steps.flatMap(({ foul }, at) => (foul ? button(`Foul at move ${at}`, () => draw(at), { class: "danger" }) : []));
  draw(last);
  openDialog("Replay", board,
    html("div", { class: "stepper", "data-repeats": true }, step("left", -1, "Previous move"), slider, step("right", 1, "Next move")),
    caption, html("div", { class: "offers" }, fouls),
    html("div", { class: "actions" }, exercise, ["png", "svg"].map((format) => exportButton(session, format, () => `?at=${slider.value}`))), tip,
    view.hasReview && (game.hints || game.answer.finished) && reviewing,
    charts.map(({ element }) => element));
}
