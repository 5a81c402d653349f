// The board to touch. A tap picks a cell; with the brush, one finger paints.

import { button, html, icon, show, showChanged, svg } from "../../dom.js";
import { drawCursor, drawTiles } from "../../grid-drawing.js";
import { announce } from "../../messages.js";
import { pointIn } from "../../perspective.js";
import { colourAt, doubtsOf, includes, placeOf } from "./cells.js";
import { closeUp, colourButtons, photoOf } from "./close-up.js";
import { layersOf } from "./picture.js";

const STEPS = { Left: [0, -1], Up: [-1, 0], Down: [1, 0], Right: [0, 1] };
const ERASE_KEYS = ["Delete", "Backspace", "."];

export class BoardEditor {
  board = html("div", { class: "board-slot" });
  /** Always of one size, so that the board never moves under a finger. */
  tools = html("div", { class: "tools", "data-repeats": true });

  #draft;
  #rules;
  #palette;
  #plane;
  #cursor;
  #wantsPhoto = true;
  #isPainting = false;
  /** A colour, or null to erase. */
  #brush;
  /** While one finger is down with the brush: {cells, point}. It is painted only when that finger lifts. */
  #stroke = null;
  #layers = { ground: svg("g"), marks: svg("g"), cursor: svg("g") };
  #canvas = svg("svg", {
    "aria-hidden": "true",
    onclick: (event) => this.#isPainting || this.#select(this.#cellAt(this.#pointOf(event)) ?? this.#cursor),
    onpointerdown: (event) => this.#startStroke(event),
    onpointermove: (event) => this.#continueStroke(event),
    onpointerup: () => this.#endStroke(true),
    onpointercancel: () => this.#endStroke(false),
  }, Object.values(this.#layers));

  constructor(draft, rules, cell) {
    [this.#draft, this.#rules, this.#brush] = [draft, rules, rules.colours[0]];
    this.#cursor = cell ?? doubtsOf(draft.game.position)[0]?.cells[0] ?? null;
    this.board.append(html("div", {
      class: "board-picture", tabindex: 0, role: "application", "data-repeats": true, onkeydown: (event) => this.#press(event),
      "aria-label": "Board. Arrow keys move from cell to cell. A colour's first letter paints the cell, and Delete empties it.",
    }, this.#canvas));
  }

  get #size() { return this.#draft.game.position.grid.length; }

  update(palette = this.#palette) {
    const { game } = this.#draft;
    const layers = layersOf(game, this.#rules, palette, { overPhoto: this.#wantsPhoto, doubts: true, fouls: game.answer.violations });
    [this.#palette, this.#plane] = [palette, layers.plane];
    this.#canvas.setAttribute("viewBox", layers.viewBox);
    this.#canvas.classList.toggle("painting", this.#isPainting);
    showChanged(this.#layers.ground, [this.#wantsPhoto, game.photos[0]], () => layers.ground);
    show(this.#layers.marks, layers.marks);
    this.#drawCursor();
    showChanged(this.tools, [this.#isPainting, this.#brush, this.#cursor, this.#wantsPhoto, game.position.grid], () => this.#buildTools(game));
  }

  #drawCursor() {
    const [plane, stroke] = [this.#plane, this.#stroke];
    show(this.#layers.cursor,
      stroke && this.#brush && drawTiles(plane, stroke.cells, this.#palette.look(this.#brush), 0.4),
      drawCursor(plane, stroke?.cells ?? (this.#cursor && !this.#isPainting ? [this.#cursor] : [])));
  }

  /** A cell is narrower than a finger, so the arrows let a near miss be put right. */
  #buildTools(game) {
    const cell = this.#isPainting ? null : this.#cursor;
    const after = (change) => (value) => this.update(void change(value));
    const toggle = (label, picture, isOn, change) =>
      button([icon(picture), label], after(change), { "aria-pressed": String(isOn), "data-key": label });
    const nudge = ([name, step]) =>
      button(icon(name.toLowerCase()), () => this.#move(step), { "aria-label": `One cell ${name.toLowerCase()}`, "data-key": name, disabled: !cell });
    const colours = this.#isPainting
      ? colourButtons("Brush", this.#rules.colours, this.#palette, this.#brush, after((colour) => (this.#brush = colour)))
      : colourButtons("This cell is", this.#rules.colours, this.#palette, cell ? colourAt(game.position, cell) : undefined, (colour) => this.#paintCursor(colour));
    const advice = this.#isPainting ? "Drag one finger to paint" : "Tap a square, then its colour";
    return [
      html("div", { class: "cell-card" },
        cell ? closeUp(game, [cell], this.#palette) : html("p", { class: "close-up small" }, advice),
        html("div", {},
          html("div", { class: "actions" },
            toggle("Brush", "brush", this.#isPainting, () => (this.#isPainting = !this.#isPainting)),
            photoOf(game) && toggle("Photo", "picture", this.#wantsPhoto, () => (this.#wantsPhoto = !this.#wantsPhoto))),
          html("div", { class: "actions" }, Object.entries(STEPS).map(nudge)))),
      html("fieldset", { class: "field", disabled: !cell && !this.#isPainting }, colours),
    ];
  }

  #select(cell) {
    this.#cursor = cell;
    this.update();
    if (!cell) return;
    const { position, answer } = this.#draft.game;
    const colour = colourAt(position, cell);
    announce([
      `${placeOf(position, cell)}: ${colour ? this.#palette.name(colour) : "empty"}`,
      doubtsOf(position).some(({ cells }) => includes(cells, cell)) && "doubtful",
      answer.violations.some(({ cells }) => includes(cells, cell)) && "part of a foul",
    ].filter(Boolean).join(", "));
  }

  #move([down, right]) {
    const inside = (at) => Math.min(Math.max(at, 0), this.#size - 1);
    this.#isPainting = false;
    this.#select(this.#cursor ? [inside(this.#cursor[0] + down), inside(this.#cursor[1] + right)] : [0, 0]);
  }

  #paintCursor(colour) {
    this.#draft.correct({ cells: [this.#cursor], colour });
    this.#select(this.#cursor);
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key.replace("Arrow", "")];
    const colour = this.#rules.colours.find((name) => this.#palette.name(name)[0] === event.key.toLowerCase());
    if (step) this.#move(step);
    else if (this.#cursor && (colour || ERASE_KEYS.includes(event.key))) this.#paintCursor(colour ?? null);
    else return;
    event.preventDefault();
  }

  #pointOf(event) { return this.#plane.unproject(...pointIn(this.#canvas, event)); }

  #cellAt([x, y]) {
    const cell = [Math.floor(y), Math.floor(x)];
    return cell.every((at) => at >= 0 && at < this.#size) ? cell : null;
  }

  #startStroke(event) {
    if (!this.#isPainting || !event.isPrimary || event.button !== 0) return;
    const lifted = new AbortController();
    // A second finger, wherever it lands, makes it a pinch.
    addEventListener("pointerdown", () => this.#endStroke(false), { capture: true, signal: lifted.signal });
    this.#canvas.setPointerCapture(event.pointerId);
    this.#stroke = { cells: [], point: this.#pointOf(event), lifted };
    this.#continueStroke(event);
  }

  #continueStroke(event) {
    if (!this.#stroke) return;
    const [{ cells, point: [x0, y0] }, [x1, y1]] = [this.#stroke, this.#pointOf(event)];
    // A quick drag jumps over cells between two events.
    const steps = Math.max(1, Math.ceil(Math.hypot(x1 - x0, y1 - y0)));
    for (let step = 0; step < steps; step++) {
      const cell = this.#cellAt([x1 - ((x1 - x0) * step) / steps, y1 - ((y1 - y0) * step) / steps]);
      if (cell && !includes(cells, cell)) cells.push(cell);
    }
    this.#stroke.point = [x1, y1];
    this.#drawCursor();
  }

  #endStroke(isMeant) {
    const stroke = this.#stroke;
    this.#stroke = null;
    stroke?.lifted.abort();
    if (isMeant && stroke?.cells.length) this.#draft.correct({ cells: stroke.cells, colour: this.#brush });
    this.#drawCursor();
  }
}
