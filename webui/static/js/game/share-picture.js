// The result as a picture. It is drawn here because the browser has fonts for every name.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { html } from "../dom.js";
import { dayOf } from "../messages.js";
import { caveats, headline, points, rankedSides, reasonOf } from "../result.js";

const WIDTH = 1080;
const MARGIN = 60;
const INNER = WIDTH - 2 * MARGIN;
const BOARD_TOP = 250;
const LINE_HEIGHT = 76;
const SWATCH = 52;
const INK = "#171c26";
const QUIET = "#535e70";

async function rasterised(drawing, side) {
  drawing.setAttribute("width", side);
  drawing.setAttribute("height", side);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawing))}`;
  await image.decode();
  return image;
}

async function drawResult(game, view) {
  const [{ answer, players }, palette] = [game, paletteOf(game.position.tile_names)];
  const sides = rankedSides(answer, players, palette);
  const board = view.picture(game, palette, { fouls: answer.violations, isBare: true });
  const scoresTop = BOARD_TOP + INNER + 36;
  const canvas = html("canvas", { width: WIDTH, height: scoresTop + sides.length * LINE_HEIGHT + 76 });
  const { fontFamily } = getComputedStyle(document.body);
  const pen = canvas.getContext("2d");
  function write(text, x, y, font, { colour = INK, align = "left", room = INNER } = {}) {
    Object.assign(pen, { font: `${font} ${fontFamily}`, fillStyle: colour, textAlign: align, textBaseline: "middle" });
    pen.fillText(text, x, y, room);
  }

  pen.fillStyle = "#ffffff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const details = [game.title, dayOf(game.played_at), ...caveats(answer).map(([, text]) => text)];
  write(headline(answer, players, palette), MARGIN, 86, "700 68px");
  write(reasonOf(answer, view.unit), MARGIN, 152, "40px");
  write(details.filter(Boolean).join(" · "), MARGIN, 204, "32px", { colour: QUIET });
  pen.drawImage(await rasterised(board, INNER), MARGIN, BOARD_TOP);

  const namesLeft = MARGIN + Math.max(...sides.map((side) => side.colours.length)) * (SWATCH + 6) + 14;
  for (const [index, side] of sides.entries()) {
    const y = scoresTop + (index + 0.5) * LINE_HEIGHT;
    const font = `${side.place === 1 ? 700 : 400} 44px`;
    for (const [at, colour] of side.colours.entries()) {
      pen.drawImage(await rasterised(palette.swatch(colour), SWATCH), MARGIN + at * (SWATCH + 6), y - SWATCH / 2);
    }
    write(side.names.join(" & "), namesLeft, y, font, { room: WIDTH - namesLeft - 220 });
    write(points(side.score), WIDTH - MARGIN, y, font, { align: "right" });
  }
  write("Scored by blocksight", WIDTH / 2, canvas.height - 42, "26px", { colour: QUIET, align: "center" });
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

/** Offer the picture to the phone's share sheet, or else download it. It shows only what is stored. */
export async function share(session, view) {
  await session.saved();
  await session.learn(await api("GET", `/games/${session.game.id}`));
  const { game } = session;
  const name = `${game.game}-${game.played_at.slice(0, 10)}-${game.id}.png`;
  const file = new File([await drawResult(game, view)], name, { type: "image/png" });
  if (matchMedia("(pointer: coarse)").matches && navigator.canShare?.({ files: [file] })) {
    try {
      return await navigator.share({ files: [file] });
    } catch (error) {
      if (error.name === "AbortError") return;
    }
  }
  html("a", { href: URL.createObjectURL(file), download: name }).click();
}
