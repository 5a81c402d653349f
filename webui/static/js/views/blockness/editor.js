// The lake to touch: over the photo, as a model that turns, or from above.

import { photoUrl } from "../../api.js";
import { button, dropdown, html, icon, segments, showChanged, svg } from "../../dom.js";
import { announce, toast } from "../../messages.js";
import { pointIn } from "../../perspective.js";
import { drawDoubts, drawFouls, drawGhost, drawLake, drawMonsters, drawNumbers, drawRing, frameOf, outlineOf } from "./drawing.js";
import { holeName, inLine, samePlace, standsIn } from "./edits.js";
import { archName, colourChoices, inspector } from "./inspector.js";
import { FIRST_TURN_DEGREES, FROM_ABOVE, distance, holesOf, middleOf, photoViewpoint, turned } from "./viewpoints.js";

const TURN_DEGREES = 45;
const REACH_PITCHES = 0.8;
const STEPS = { ArrowLeft: [0, -1], ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowRight: [0, 1] };

function distanceToLine(point, from, to) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const share = Math.min(Math.max(((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return distance(point, [from[0] + share * dx, from[1] + share * dy]);
}

export class LakeEditor {
  board = html("div", { class: "board-slot" });
  /** Always of one size, so that the lake never moves under a finger. */
  tools = html("div", { class: "tools lake-tools" });

  #draft;
  #rules;
  #palette;
  #mode;
  #turn = FIRST_TURN_DEGREES;
  #selected;
  /** The colour of the next segment to be added. */
  #colour;
  /** While holes are being picked: {first, done(holes)}. `first` is null until it is tapped. */
  #picking = null;
  #cursor;
  #layers = { ground: svg("g"), monsters: svg("g"), cursor: svg("g") };
  #canvas = svg("svg", { "aria-hidden": "true", onclick: (event) => this.#tap(event) }, Object.values(this.#layers));
  #window = html("div", {
    class: "board-picture", tabindex: 0, role: "application", "data-repeats": true, onkeydown: (event) => this.#press(event),
    "aria-label": "Lake. Arrow keys move from hole to hole. Enter picks the hole, or the segment that stands in it.",
  }, this.#canvas);

  constructor(draft, rules, hole) {
    [this.#draft, this.#rules, this.#cursor] = [draft, rules, hole ?? null];
    const { arches } = this.#position;
    this.#mode = this.#photoEye ? "photo" : "above";
    this.#selected = arches.find((arch) => standsIn(arch, hole));
    this.#colour = arches[0]?.colour ?? rules.colours[0];
    this.board.append(this.#window);
  }

  get #position() { return this.#draft.game.position; }
  get #lake() { return this.#position.lake ?? this.#rules.lake; }
  get #photoEye() { return photoViewpoint(this.#draft.game, this.#lake); }
  get #eye() { return (this.#mode === "photo" && this.#photoEye) || (this.#mode === "model" ? turned(this.#turn) : FROM_ABOVE); }

  update(palette = this.#palette) {
    this.#palette = palette;
    this.#selected = (this.#selected && this.#position.arches.find((arch) => samePlace(arch, this.#selected))) ?? null;
    this.#drawLake();
    const { arches, heads, tails } = this.#position;
    showChanged(this.tools, [this.#mode, this.#picking, this.#selected, this.#selected ? [heads, tails] : arches], () => this.#buildTools());
  }

  #drawLake() {
    const [eye, position, lake] = [this.#eye, this.#position, this.#lake];
    const { answer: { violations }, photos: [photo] } = this.#draft.game;
    const viewpoint = [this.#mode, this.#turn, position.camera];
    this.#canvas.setAttribute("viewBox", frameOf(eye, position, lake));
    showChanged(this.#layers.ground, [viewpoint, lake], () =>
      eye.isPhoto
        ? svg("image", { href: photoUrl(photo), width: photo.width, height: photo.height })
        : [drawLake(eye, lake), eye === FROM_ABOVE && drawNumbers(lake)]);
    showChanged(this.#layers.monsters, [viewpoint, position, violations], () => [
      drawMonsters(eye, position, this.#palette),
      drawDoubts(eye, position.doubts.flatMap(({ holes }) => holes)),
      drawFouls(eye, violations),
    ]);
    const rings = [...(this.#picking ? [this.#picking.first] : this.#selected?.holes ?? []), this.#cursor].filter(Boolean);
    showChanged(this.#layers.cursor, [viewpoint, rings, this.#selected], () => [
      this.#selected && drawGhost(eye, position, this.#selected),
      rings.map((hole) => drawRing(eye, hole, "#ffffff")),
    ]);
  }

  #buildTools() {
    if (this.#selected && !this.#picking) {
      return inspector(this.#draft, this.#rules, this.#palette, this.#selected, {
        select: (arch) => this.#select(arch), moveFoot: (index) => this.#moveFoot(index),
      });
    }
    const { arches } = this.#position;
    const modes = [this.#photoEye && ["photo", "Photo"], ["model", "3D"], ["above", "Above"]].filter(Boolean);
    const turn = (side, degrees) =>
      button(icon(side), () => this.update(void (this.#turn += degrees)), { "aria-label": `Turn the lake ${side}`, "data-key": side });
    return [
      html("div", { class: "beside", "data-repeats": true },
        segments("viewpoint", modes, this.#mode, (mode) => this.update(void (this.#mode = mode))),
        this.#mode === "model" && [turn("left", TURN_DEGREES), turn("right", -TURN_DEGREES)]),
      this.#picking
        ? html("div", { class: "beside" },
          html("p", { role: "status" }, `Tap the hole of ${this.#picking.first ? "the other" : "one"} foot.`),
          button("Cancel", () => this.#select(this.#selected)))
        : html("div", { class: "beside" },
          dropdown("Colour", colourChoices(this.#position, this.#rules, this.#palette), this.#colour, (colour) => (this.#colour = colour)),
          button("Add a segment", () => this.#add())),
      !this.#picking && arches.length > 0 && dropdown("Segment to correct",
        [["", "Tap a segment, or pick it here…"], ...arches.map((arch, index) => [String(index), archName(arch, this.#palette)])], "",
        (index) => this.#select(arches[index])),
    ];
  }

  #select(arch) {
    [this.#selected, this.#picking] = [arch ?? null, null];
    this.update();
    if (arch) announce(archName(arch, this.#palette));
  }

  #pick(first, done) {
    this.#picking = { first, done };
    this.#window.focus();
    this.update();
  }

  #add() {
    this.#pick(null, (holes) => {
      const add = { colour: this.#colour, holes, height: 1 };
      this.#draft.correct({ add });
      return add;
    });
  }

  #moveFoot(index) {
    const remove = this.#selected;
    this.#pick(remove.holes[1 - index], (holes) => {
      const add = { ...remove, holes };
      this.#draft.correct({ remove, add });
      return add;
    });
  }

  #takeHole(hole) {
    const { first, done } = this.#picking;
    if (!first) this.#pick(hole, done);
    else if (inLine(first, hole)) this.#select(done([first, hole]));
    else toast("A segment's feet stand in two holes of one row or one column.");
  }

  #tap(event) {
    const [eye, point] = [this.#eye, pointIn(this.#canvas, event)];
    const nearest = (things, away) =>
      things.filter((each) => away(each) < REACH_PITCHES * eye.unit).sort((one, other) => away(one) - away(other))[0];
    this.#cursor = null;
    if (this.#picking) {
      // Every lattice point counts: a photo may have missed a hole.
      const points = holesOf(this.#lake.map((row) => "2".repeat(row.length))).map(({ hole }) => hole);
      const hole = nearest(points, (each) => distance(eye.at(each), point));
      if (hole) this.#takeHole(hole);
      return;
    }
    const highestFirst = [...this.#position.arches].sort((one, other) => other.height - one.height);
    this.#select(nearest(highestFirst, (arch) => {
      const corners = outlineOf(eye, this.#position, arch);
      return Math.min(...[0, 1, 2].map((at) => distanceToLine(point, corners[at], corners[at + 1])));
    }));
  }

  #press(event) {
    const step = STEPS[event.key];
    const standing = () => this.#position.arches.find((arch) => standsIn(arch, this.#cursor));
    if (step) {
      const last = [this.#lake.length - 1, this.#lake[0].length - 1];
      this.#cursor = this.#cursor?.map((at, axis) => Math.min(Math.max(at + step[axis], 0), last[axis])) ?? middleOf(this.#lake).map(Math.floor);
      announce(`Hole ${holeName(this.#cursor)}: ${standing() ? archName(standing(), this.#palette) : "no foot"}`);
      this.update();
    } else if (event.key === "Escape" && (this.#selected || this.#picking)) this.#select(null);
    else if (![" ", "Enter"].includes(event.key) || !this.#cursor) return;
    else if (this.#picking) this.#takeHole(this.#cursor);
    else this.#select(standing());
    event.preventDefault();
  }
}
