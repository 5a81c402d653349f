// The result as a picture. It is drawn here because the browser has fonts for every name.

import { api } from "../api.js";
import { paletteOf } from "../colours.js";
import { html } from "../dom.js";
import { dayOf } from "../messages.js";
import { caveats, headline, points, rankedSides, reasonOf, shownNames } from "../result.js";

const WIDTH = 1080;
const MARGIN = 60;
const INNER = WIDTH - 2 * MARGIN;
const LEADING = 1.25;
// Room for the longest names. What is not used is cut off.
const MOST_HEIGHT = 3600;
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

/** `text` in lines that fit `room`: broken at spaces, and inside a word only if it fits no line. */
function wrapped(pen, text, room) {
  const fits = (line) => pen.measureText(line.trimEnd()).width <= room;
  const parts = (text.match(/\S+\s*/g) ?? []).flatMap((word) => (fits(word) ? [word] : word.match(/\P{M}\p{M}*/gu)));
  const lines = [];
  for (const part of parts) {
    if (lines.length && fits(lines.at(-1) + part)) lines[lines.length - 1] += part;
    else lines.push(part);
  }
  return lines;
}

async function drawResult(game, view) {
  const [{ answer }, players, palette] = [game, shownNames(game), paletteOf(game.position.tile_names)];
  const sides = rankedSides(answer, players, palette);
  const sheet = html("canvas", { width: WIDTH, height: MOST_HEIGHT });
  const { fontFamily } = getComputedStyle(document.body);
  const pen = sheet.getContext("2d");
  /** Returns the height that it took. */
  function write(text, x, top, size, { weight = 400, colour = INK, align = "left", room = INNER } = {}) {
    Object.assign(pen, { font: `${weight} ${size}px ${fontFamily}`, fillStyle: colour, textAlign: align, textBaseline: "middle" });
    const lines = wrapped(pen, text, room);
    lines.forEach((line, at) => pen.fillText(line, x, top + (at + 0.5) * LEADING * size));
    return lines.length * LEADING * size;
  }

  pen.fillStyle = "#ffffff";
  pen.fillRect(0, 0, WIDTH, MOST_HEIGHT);
  const details = [game.title, dayOf(game.played_at), ...caveats(answer).map(([, text]) => text)];
  let y = 44;
  y += write(headline(answer, players, palette), MARGIN, y, 68, { weight: 700 });
  y += write(reasonOf(answer, view.unit), MARGIN, y, 40);
  y += write(details.filter(Boolean).join(" · "), MARGIN, y, 32, { colour: QUIET }) + 26;
  if (view.hasBoard?.(game) ?? true) {
    pen.drawImage(await rasterised(view.picture(game, palette, { fouls: answer.violations, isBare: true }), INNER), MARGIN, y);
    y += INNER + 40;
  }

  const namesLeft = MARGIN + Math.max(...sides.map((side) => side.colours.length)) * (SWATCH + 6) + 14;
  for (const side of sides) {
    const weight = side.place === 1 ? 700 : 400;
    for (const [at, colour] of side.colours.entries()) {
      pen.drawImage(await rasterised(palette.swatch(colour), SWATCH), MARGIN + at * (SWATCH + 6), y);
    }
    write(points(side.score), WIDTH - MARGIN, y, 44, { weight, align: "right" });
    y += write(side.names.join(" & "), namesLeft, y, 44, { weight, room: WIDTH - namesLeft - 220 }) + 20;
  }
  y += write("Scored by blocksight", WIDTH / 2, y, 26, { colour: QUIET, align: "center" }) + 26;
  const canvas = html("canvas", { width: WIDTH, height: Math.ceil(y) });
  canvas.getContext("2d").drawImage(sheet, 0, 0);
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
