// A few cells seen closely, and the buttons that say what they hold.

import { photoUrl } from "../../api.js";
import { button, html, svg } from "../../dom.js";
import { drawBoard, drawCursor } from "../../grid-drawing.js";
import { FLAT, boxAround, perspective } from "../../perspective.js";

const CONTEXT_CELLS = 1.2;

/** {plane, picture()} for the game's photo, or null if the grid has no place in one. */
export function photoOf({ photos: [photo], position: { corners, grid } }) {
  if (!photo || !corners) return null;
  return {
    plane: perspective(corners, grid.length),
    picture: () => svg("image", { href: photoUrl(photo), width: photo.width, height: photo.height }),
  };
}

/** `ring(plane, cells)` marks the cells. */
export function closeUp(game, cells, palette, ring = (plane) => drawCursor(plane, cells, 0.4)) {
  const photo = photoOf(game);
  const plane = photo?.plane ?? FLAT;
  const ends = cells.flatMap(([row, column]) => [0, 1].flatMap((down) => [0, 1].map((right) => plane.project(column + right, row + down))));
  return svg("svg", {
    class: "close-up", role: "img", "aria-label": photo ? "Close-up from the photo" : "Close-up of the board",
    viewBox: boxAround(ends, CONTEXT_CELLS * plane.unit),
  }, photo ? photo.picture() : drawBoard(game.position.grid, palette), ring(plane, cells));
}

/** A button for each colour and one for empty; `current` is shown pressed. */
export function colourButtons(label, colours, palette, current, choose) {
  return html("div", { class: "palette", role: "group", "aria-label": label },
    [...colours, null].map((colour) =>
      button([palette.swatch(colour), colour ? palette.title(colour) : "Empty"], () => choose(colour), {
        "aria-pressed": String(colour === current), "data-key": `${label}-${colour}`,
      })));
}
