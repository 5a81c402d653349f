// The board to touch: over the photo or clean, with a cursor, brushes and keys.

import { button, html, icon, segments, show, showChanged, svg } from "../../dom.js";
import { drawBoard, drawCursor, drawCoordinates, drawDoubts, drawFouls, drawOverlay } from "../../grid-drawing.js";
import { announce } from "../../messages.js";
import { FLAT, boxAround, pointIn } from "../../perspective.js";
import { colourAt, includes, paint, placeOf } from "./cells.js";
import { closeUp, colourButtons, photoOf } from "./close-up.js";

const STEPS = { Left: [0, -1], Up: [-1, 0], Down: [1, 0], Right: [0, 1] };
const ERASE_KEYS = ["Delete", "Backspace", "."];
const MARGIN_CELLS = 0.4;
const LABEL_CELLS = 0.7;

export class BoardEditor {
  #session;
  #rules;
  #moveCorners;
  #palette;
  #wantsPhoto = true;
  #zoomed = false;
  /** A colour, null to erase, or undefined while a tap only selects. */
  #brush;
  #cursor = null;
  /** While a finger or the mouse paints: the point it was last at, and whether it has changed anything. */
  #stroke = null;
  #bar = html("div", { class: "board-bar" });
  #brushes = html("div");
  #inspector = html("div", { class: "contents" });
  #hint = html("p", { class: "quiet small" });
  #layers = { ground: svg("g"), marks: svg("g"), cursor: svg("g") };
  #canvas;
  #window;

  constructor(container, session, rules, moveCorners) {
    [this.#session, this.#rules, this.#moveCorners] = [session, rules, moveCorners];
    this.#canvas = svg("svg", {
      "aria-hidden": "true",
      onclick: (event) => this.#tap(event),
      onpointerdown: (event) => this.#startStroke(event),
      onpointermove: (event) => this.#continueStroke(event),
      onlostpointercapture: () => (this.#stroke = null),
    }, Object.values(this.#layers));
    this.#window = html("div", {
      class: "board-window", tabindex: 0, role: "application", onkeydown: (event) => this.#press(event),
      "aria-label": "Board. Arrow keys move from cell to cell. A colour's first letter paints the cell, and Delete empties it.",
    }, this.#canvas);
    container.append(this.#bar, this.#window, this.#inspector, this.#brushes, this.#hint);
  }

  get #size() { return this.#session.game.position.grid.length; }
  get #photo() { return this.#wantsPhoto ? photoOf(this.#session.game) : null; }
  get #plane() { return this.#photo?.plane ?? FLAT; }

  update(palette = this.#palette) {
    this.#palette = palette;
    this.#drawBar();
    this.#drawBoard();
    this.#drawTools();
  }

  /** Put the cursor on a cell and bring the board into view. */
  pointAt(cell) {
    this.#brush = undefined;
    this.#window.scrollIntoView({ block: "start" });
    this.#window.focus({ preventScroll: true });
    this.#select(cell);
  }

  #drawBar() {
    const { game } = this.#session;
    const hasPhoto = Boolean(photoOf(game));
    const choose = (value) => {
      this.#wantsPhoto = value === "photo";
      this.update();
    };
    showChanged(this.#bar, [hasPhoto, this.#zoomed], () => [
      hasPhoto
        ? segments("backdrop", [["photo", "Photo"], ["board", "Board"]], this.#wantsPhoto ? "photo" : "board", choose)
        : html("h2", { class: "row" }, "Board"),
      hasPhoto && this.#moveCorners && button([icon("corners"), "Corners"], this.#moveCorners),
      button(icon("zoom"), () => this.#toggleZoom(), { "aria-label": "Zoom in", "aria-pressed": String(this.#zoomed), "data-key": "zoom" }),
    ]);
  }

  #drawBoard() {
    const { position, answer } = this.#session.game;
    const [photo, plane, size] = [this.#photo, this.#plane, this.#size];
    const [left, bottom] = [-LABEL_CELLS, size + LABEL_CELLS];
    const rim = [[left, 0], [size, 0], [size, bottom], [left, bottom]].map((point) => plane.project(...point));
    this.#canvas.setAttribute("viewBox", boxAround(rim, MARGIN_CELLS * plane.unit));
    // The photo is a layer of its own, so that it does not flicker with every edit.
    showChanged(this.#layers.ground, Boolean(photo), () => photo?.picture());
    showChanged(this.#layers.marks, [Boolean(photo), position, answer.violations], () => [
      photo ? drawOverlay(plane, position.grid, this.#palette) : drawBoard(position.grid, this.#palette, this.#rules.starts),
      drawCoordinates(plane, size, Boolean(photo)),
      drawDoubts(plane, position.uncertain ?? []),
      drawFouls(plane, answer.violations, size),
    ]);
    show(this.#layers.cursor, this.#cursor && drawCursor(plane, [this.#cursor]));
  }

  #drawTools() {
    const { game } = this.#session;
    const isPainting = this.#brush !== undefined;
    this.#window.classList.toggle("painting", isPainting);
    const pick = (brush) => {
      [this.#brush, this.#cursor] = [brush, null];
      this.update();
    };
    const select = button([icon("pointer"), "Select"], () => pick(undefined), { "aria-pressed": String(!isPainting), "data-key": "select" });
    showChanged(this.#brushes, [String(this.#brush), game.position.tile_names], () =>
      colourButtons("Brush", this.#rules.colours, this.#palette, this.#brush, pick, select));
    this.#hint.textContent = isPainting ? "Tap cells or drag over them to paint." : "Tap a cell to correct it, or pick a colour to paint with.";

    const cell = isPainting ? null : this.#cursor;
    this.#brushes.hidden = this.#hint.hidden = Boolean(cell);
    showChanged(this.#inspector, [cell, cell && game.position, game.position.tile_names], () => cell && this.#inspect(game, cell));
  }

  /** A cell is narrower than a finger, so the arrows let a near miss be put right. */
  #inspect(game, cell) {
    const nudge = ([name, step]) =>
      button(icon(name.toLowerCase()), () => this.#move(step), { "aria-label": `One cell ${name.toLowerCase()}`, "data-key": name });
    const close = () => {
      this.#select(null);
      this.#window.focus({ preventScroll: true });
    };
    return html("div", { class: "inspector card stack" },
      html("div", { class: "cell-card" },
        closeUp(game, [cell], this.#palette),
        html("div", {},
          html("div", { class: "row spread" },
            html("h3", {}, placeOf(game.position, cell)),
            button(icon("close"), close, { class: "plain", "aria-label": "Done with this cell" })),
          html("div", { class: "nudges" }, Object.entries(STEPS).map(nudge)))),
      colourButtons("This cell is", this.#rules.colours, this.#palette, colourAt(game.position, cell), (colour) => this.#paintCursor(colour)));
  }

  #toggleZoom() {
    this.#zoomed = this.#window.classList.toggle("zoomed");
    this.update();
    this.#centreOn(this.#cursor ?? [this.#size / 2, this.#size / 2]);
  }

  #centreOn([row, column]) {
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = this.#window;
    this.#window.scrollTo((scrollWidth * column) / this.#size - clientWidth / 2, (scrollHeight * row) / this.#size - clientHeight / 2);
  }

  #select(cell) {
    this.#cursor = cell;
    this.update();
    if (!cell) return;
    const { position, answer } = this.#session.game;
    const colour = colourAt(position, cell);
    announce([
      `${placeOf(position, cell)}: ${colour ? this.#palette.name(colour) : "empty"}`,
      includes(position.uncertain, cell) && "doubtful",
      answer.violations.some(({ cells }) => includes(cells, cell)) && "part of a foul",
    ].filter(Boolean).join(", "));
  }

  #move([down, right]) {
    const inside = (at) => Math.min(Math.max(at, 0), this.#size - 1);
    this.#select(this.#cursor ? [inside(this.#cursor[0] + down), inside(this.#cursor[1] + right)] : [0, 0]);
    if (this.#zoomed) this.#centreOn(this.#cursor);
  }

  #paintCursor(colour) {
    this.#session.edit(paint([this.#cursor], colour));
    this.#select(this.#cursor);
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key.replace("Arrow", "")];
    const colour = this.#rules.colours.find((name) => this.#palette.name(name)[0] === event.key.toLowerCase());
    if (step) this.#move(step);
    else if (!this.#cursor) return;
    else if (event.key === "Escape") this.#select(null);
    else if (colour || ERASE_KEYS.includes(event.key)) this.#paintCursor(colour ?? null);
    else if ([" ", "Enter"].includes(event.key) && this.#brush !== undefined) this.#paintCursor(this.#brush);
    else return;
    event.preventDefault();
  }

  #pointOf(event) { return this.#plane.unproject(...pointIn(this.#canvas, event)); }

  #cellAt([x, y]) {
    const cell = [Math.floor(y), Math.floor(x)];
    return cell.every((at) => at >= 0 && at < this.#size) ? cell : null;
  }

  #tap(event) {
    const cell = this.#cellAt(this.#pointOf(event));
    if (this.#brush === undefined) this.#select(cell);
    else if (cell) this.#session.edit(paint([cell], this.#brush));
  }

  #startStroke(event) {
    // When zoomed, a finger's drag scrolls; only its taps paint.
    const scrolls = this.#zoomed && event.pointerType === "touch";
    if (this.#brush === undefined || scrolls || !event.isPrimary || event.button !== 0) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#stroke = { point: this.#pointOf(event), hasPainted: false };
    this.#continueStroke(event);
  }

  #continueStroke(event) {
    if (!this.#stroke || !event.isPrimary) return;
    const [[x0, y0], [x1, y1]] = [this.#stroke.point, this.#pointOf(event)];
    // A quick drag jumps over cells between two events.
    const steps = Math.max(1, Math.ceil(Math.hypot(x1 - x0, y1 - y0)));
    const cells = Array.from({ length: steps }, (_, index) =>
      this.#cellAt([x1 - ((x1 - x0) * index) / steps, y1 - ((y1 - y0) * index) / steps])).filter(Boolean);
    const { hasPainted } = this.#stroke;
    const painted = this.#session.edit(paint(cells, this.#brush), { joinsLast: hasPainted });
    this.#stroke = { point: [x1, y1], hasPainted: hasPainted || painted };
  }
}
