// The game again, on a slider, and the moments that decided it.

import { SLOW_SECONDS, api } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, html, icon, openDialog, show } from "../dom.js";
import { exportButton } from "../game/more.js";
import { showingNews } from "../messages.js";
import { boardPicture } from "./board.js";
import { chart } from "./chart.js";

export async function openReplay(session, view) {
  await session.saved();
  const { game } = session;
  const [palette, { steps }] = [paletteOf(game.position.tile_names), await api("GET", `/games/${game.id}/replay`)];
  const last = steps.length - 1;
  const charts = Object.keys(steps[last].series).map((title) => chart(title, steps.map(({ series }) => series[title]), palette));
  const [board, caption] = [html("div"), html("p", { class: "caption small", role: "status" })];
  const [moments, exercise] = [html("div", { class: "stack", role: "status" }), html("a", { class: "button" }, icon("print"), "Exercise")];
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Move", oninput: () => draw(slider.valueAsNumber) });
  const step = (side, by, label) => button(icon(side), () => draw(slider.valueAsNumber + by), { "aria-label": label });
  const after = (count, description, marks) =>
    boardPicture(view, { position: { ...game.position, ...steps[count].position } }, palette, description, marks);

  function draw(wanted) {
    slider.value = wanted;
    const at = slider.valueAsNumber;
    const { move, text } = steps[at];
    show(board, after(at, `The board after move ${at}`, { latest: move?.cells }));
    caption.textContent = at ? `Move ${at}. ${text}` : text;
    exercise.href = `/games/${game.id}/exercise?at=${at}`;
    charts.forEach(({ pointAt }) => pointAt(at));
  }

  const moment = (each) =>
    html("section", { class: "moment stack" },
      html("h3", {}, palette.swatch(each.colour), ` Move ${each.move}, by ${game.players[each.colour] || palette.name(each.colour)}`),
      html("div", { class: "pair" }, [["Played", "played"], ["Better", "better"]].map(([label, key]) =>
        html("div", {}, html("p", { class: "small centred" }, label),
          after(each.move - 1, `${label}: ${each[key]}`, { placement: { colour: each.colour, cells: each[`${key}_cells`] } })))),
      html("p", {}, each.message));
  const review = showingNews(moments, async () => {
    const found = await api("GET", `/games/${game.id}/review`, undefined, { seconds: 4 * SLOW_SECONDS });
    return found.moments.length ? found.moments.map(moment) : html("p", {}, "No move was clearly worse than another that the player had.");
  });

  draw(last);
  openDialog("Replay", board,
    html("div", { class: "stepper", "data-repeats": true }, step("left", -1, "Previous move"), slider, step("right", 1, "Next move")),
    caption,
    view.hasReview && button([icon("bulb"), "What decided the game?"], review, { class: "primary" }), moments,
    html("div", { class: "actions" }, exercise, ["png", "svg"].map((format) => exportButton(session, format, () => `?at=${slider.value}`))),
    html("div", { class: "charts" }, charts.map(({ element }) => element)));
}
