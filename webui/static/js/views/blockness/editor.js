// The lake to touch: over the photo, as a model that turns, or from above.

import { photoUrl } from "../../api.js";
import { button, dropdown, html, icon, segments, showChanged, svg } from "../../dom.js";
import { withPosition } from "../../game/session.js";
import { announce, toast } from "../../messages.js";
import { pointIn } from "../../perspective.js";
import { drawDoubts, drawFouls, drawGhost, drawLake, drawMonsters, drawNumbers, drawRing, frameOf, outlineOf } from "./drawing.js";
import { addArch, holeName, inLine, replaceArch, sameArch, standsIn } from "./edits.js";
import { archName, inspector } from "./inspector.js";
import { FROM_ABOVE, distance, holesOf, middleOf, throughCamera, turned } from "./viewpoints.js";

export const FIRST_TURN_DEGREES = 20;
const TURN_DEGREES = 45;
const REACH_PITCHES = 0.8;
const STEPS = { ArrowLeft: [0, -1], ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowRight: [0, 1] };
const OVER_OWN_END = [["allowed", "Allowed"], ["if-moved", "Only if that end moves"], ["forbidden", "Never"]];

function distanceToLine(point, from, to) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const share = Math.min(Math.max(((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return distance(point, [from[0] + share * dx, from[1] + share * dy]);
}

export class LakeEditor {
  #session;
  #rules;
  #palette;
  #mode;
  #turn = FIRST_TURN_DEGREES;
  #selected = null;
  /** While holes are being picked: {first, done(holes)}. `first` is null until it is tapped. */
  #picking = null;
  #cursor = null;
  #bar = html("div", { class: "board-bar" });
  #tools = html("div", { class: "stack" });
  #option = html("div", { class: "stack" });
  #layers = { ground: svg("g"), monsters: svg("g"), cursor: svg("g") };
  #canvas = svg("svg", { "aria-hidden": "true", onclick: (event) => this.#tap(event) }, Object.values(this.#layers));
  #window = html("div", {
    class: "board-window", tabindex: 0, role: "application", onkeydown: (event) => this.#press(event),
    "aria-label": "Lake. Arrow keys move from hole to hole. Enter picks the hole, or the segment that stands in it.",
  }, this.#canvas);

  constructor(container, session, rules) {
    [this.#session, this.#rules] = [session, rules];
    this.#mode = this.#photo ? "photo" : this.#position.arches.length ? "model" : "above";
    container.append(this.#bar, this.#window, this.#tools, this.#option);
  }

  get #position() { return this.#session.game.position; }
  get #lake() { return this.#position.lake ?? this.#rules.lake; }
  get #photo() { return (this.#position.camera && this.#session.game.photos[0]) || null; }

  get #eye() {
    if (this.#mode === "photo" && this.#photo) return throughCamera(this.#position.camera, middleOf(this.#lake));
    return this.#mode === "above" ? FROM_ABOVE : turned(this.#turn);
  }

  update(palette = this.#palette) {
    this.#palette = palette;
    this.#selected = (this.#selected && this.#position.arches.find((arch) => sameArch(arch, this.#selected))) ?? null;
    this.#drawBar();
    this.#drawLake();
    this.#drawTools();
  }

  /** Select the segment that stands in a hole, and bring the lake into view. */
  pointAt(hole) {
    [this.#picking, this.#cursor] = [null, hole];
    this.#window.scrollIntoView({ block: "start" });
    this.#window.focus({ preventScroll: true });
    this.#select(this.#position.arches.find((arch) => standsIn(arch, hole)));
  }

  #drawBar() {
    const modes = [this.#photo && ["photo", "Photo"], ["model", "3D"], ["above", "Above"]].filter(Boolean);
    const after = (change) => (value) => {
      change(value);
      this.update();
    };
    const turn = (side, degrees) =>
      button(icon(side), after(() => (this.#turn += degrees)), { "aria-label": `Turn the lake ${side}`, "data-key": side });
    showChanged(this.#bar, [modes, this.#mode], () => [
      segments("viewpoint", modes, this.#mode, after((mode) => (this.#mode = mode))),
      this.#mode === "model" && [turn("left", TURN_DEGREES), turn("right", -TURN_DEGREES)],
    ]);
  }

  #drawLake() {
    const [eye, position, lake, photo] = [this.#eye, this.#position, this.#lake, this.#photo];
    const { violations } = this.#session.game.answer;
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

  #drawTools() {
    const position = this.#position;
    showChanged(this.#tools, [this.#picking, this.#selected, position.arches, position.heads, position.tails], () => {
      if (this.#picking) {
        return html("div", { class: "row spread" },
          html("p", { role: "status" }, `Tap the hole of ${this.#picking.first ? "the other" : "one"} foot.`),
          button("Cancel", () => this.#select(this.#selected)));
      }
      if (this.#selected) {
        return inspector(this.#session, this.#rules, this.#palette, this.#selected, {
          select: (arch) => this.#select(arch), moveFoot: (index) => this.#moveFoot(index),
        });
      }
      const names = position.arches.map((arch, index) => [String(index), archName(arch, this.#palette)]);
      return [
        button("Add a segment", () => this.#add()),
        names.length > 0 && dropdown("Tap a segment to correct it, or pick it", [["", "Choose…"], ...names], "",
          (index) => this.#select(position.arches[index])),
      ];
    });
    showChanged(this.#option, [position.over_own_end, position.kit], () => [
      dropdown("Passing over your own head or tail", OVER_OWN_END, position.over_own_end,
        (chosen) => this.#session.edit(withPosition({ over_own_end: chosen }))),
      !position.kit && html("p", { class: "quiet small" }, "Pieces, zones and who can still move are checked once you ",
        html("a", { href: "/kit" }, "teach blocksight your set"), "."),
    ]);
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
      const beside = (end) => holes.some((hole) => distance(hole, end) === 1);
      const { heads, tails } = this.#position;
      const [grown] = [...Object.entries(heads), ...Object.entries(tails)].find(([, end]) => beside(end)) ?? [];
      const unused = this.#rules.colours.find((colour) => !this.#position.arches.some((arch) => arch.colour === colour));
      const arch = { colour: grown ?? unused ?? this.#rules.colours[0], holes, height: 1 };
      this.#session.edit(addArch(arch));
      return arch;
    });
  }

  #moveFoot(index) {
    const arch = this.#selected;
    this.#pick(arch.holes[1 - index], (holes) => {
      const next = { ...arch, holes: index ? holes : holes.reverse() };
      this.#session.edit(replaceArch(arch, next));
      return next;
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
    } else if (event.key === "Escape") this.#select(null);
    else if (![" ", "Enter"].includes(event.key) || !this.#cursor) return;
    else if (this.#picking) this.#takeHole(this.#cursor);
    else this.#select(standing());
    event.preventDefault();
  }
}
