// The game again, on a slider.

import { api } from "../api.js";
import { button, html, icon, openDialog, show } from "../dom.js";
import { boardPicture } from "./board.js";
import { chart } from "./chart.js";

export async function openReplay(game, view, palette) {
  const { steps } = await api("GET", `/games/${game.id}/replay`);
  const last = steps.length - 1;
  const charts = Object.keys(steps[last].series).map((title) => chart(title, steps.map(({ series }) => series[title]), palette));
  const [board, caption] = [html("div"), html("p", { class: "caption small", role: "status" })];
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Move", oninput: () => draw(slider.valueAsNumber) });
  const step = (side, by, label) => button(icon(side), () => draw(slider.valueAsNumber + by), { "aria-label": label });

  function draw(wanted) {
    slider.value = wanted;
    const at = slider.valueAsNumber;
    const { position, move, text } = steps[at];
    show(board, boardPicture(view, { ...game.position, ...position }, palette, `The board after move ${at}`, { latest: move?.cells }));
    caption.textContent = at ? `Move ${at}. ${text}` : text;
    charts.forEach(({ pointAt }) => pointAt(at));
  }
  draw(last);
  openDialog("Replay", board,
    html("div", { class: "stepper" }, step("left", -1, "Previous move"), slider, step("right", 1, "Next move")),
    caption, html("div", { class: "charts" }, charts.map(({ element }) => element)));
}
