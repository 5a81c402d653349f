// A result with no picture: one tap for each colour's segments left. The result page asks the heads in a tie.

import { paletteOf } from "../../colours.js";
import { button, dropdown, html, openDialog, show } from "../../dom.js";
import { reporting } from "../../messages.js";

const LEFT = "counts-by-hand";
const [FEWEST_PLAYERS, MOST_PLAYERS] = [2, 4];

/** Whether counts were being entered when the page was left. */
export const hasLeftCounts = () => LEFT in sessionStorage;

/** `start(body, onStored)` makes the game. */
export function openHandEntry(rules, start) {
  const [palette, counts] = [paletteOf(), new Map(JSON.parse(sessionStorage.getItem(LEFT)))];
  const [colours, forget] = [[...new Set([...rules.colours, ...counts.keys()])], () => sessionStorage.removeItem(LEFT)];
  const [rows, ending] = [html("div", { class: "stack" }), html("div", { class: "stack by-hand-end" })];
  const finish = reporting(() => start({ game: rules.name, final: true, options: { left_over: Object.fromEntries(counts) } }, forget));

  function row(colour) {
    const choice = (_, count) => button(String(count), () => draw(counts.get(colour) === count ? counts.delete(colour) : counts.set(colour, count)), {
      "aria-label": `${palette.title(colour)}: ${count} left`, "aria-pressed": String(counts.get(colour) === count), "data-key": `${colour}-${count}`,
      disabled: !counts.has(colour) && counts.size === MOST_PLAYERS,
    });
    return html("div", { class: "by-hand-row" },
      html("p", {}, palette.swatch(colour), html("strong", {}, ` ${palette.title(colour)} `),
        html("span", { class: "quiet" }, counts.has(colour) ? `placed ${rules.segments - counts.get(colour)}` : "did not play")),
      Array.from({ length: rules.segments }, choice));
  }

  function draw() {
    sessionStorage.setItem(LEFT, JSON.stringify([...counts]));
    const others = rules.more_colours.filter((colour) => !colours.includes(colour));
    show(rows, colours.map(row), others.length > 0 &&
      dropdown("Another colour in your box", [["", "Choose…"], ...others.map((colour) => [colour, palette.title(colour)])], "", (colour) => draw(colours.push(colour))));
    const isReady = counts.size >= FEWEST_PLAYERS;
    show(ending, button(isReady ? "Show the result" : "Count at least two colours", finish, { class: "primary large", disabled: !isReady }));
  }

  draw();
  openDialog("Segments left beside the board", html("p", {}, "Tap how many each player has left. Skip a colour that nobody played."), rows, ending)
    .addEventListener("close", forget);
}
