// Whether the board looks different, for far less than sending a frame costs.

// Three or more patches to a cell, each the mean of enough pixels to even out a camera's grain.
const [PATCHES, PATCH_PIXELS] = [64, 4];
const SIDE = PATCHES * PATCH_PIXELS;
// Of 255. A tile or a hand differs from the board by several times this.
const MIN_CHANGE = 16;
// In a grainy picture, a change must also stand this far above the usual difference.
const [NOISE_FACTOR, MAX_NOISE] = [7, 40];
// More than a camera's exposure hunts by: another light, or a covered lens.
const MAX_GAIN = 1.28;
const WHOLE_PICTURE = [[0, 0], [1, 0], [1, 1], [0, 1]];

const context = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE }).getContext("2d", { willReadFrequently: true });

/** The red, green and blue of each patch within `outline`. Hands are always busy beside it. */
export function glanceAt(video, outline) {
  const corners = outline ?? WHOLE_PICTURE;
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const values = corners.map((corner) => corner[axis]);
    return [Math.min(...values), Math.max(...values) - Math.min(...values)];
  });
  context.clearRect(0, 0, SIDE, SIDE);
  context.save();
  context.setTransform(SIDE / width, 0, 0, SIDE / height, (-left * SIDE) / width, (-top * SIDE) / height);
  context.clip(new Path2D(`M${corners.join("L")}Z`));
  context.drawImage(video, 0, 0, 1, 1);
  context.restore();
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  const channels = [0, 1, 2].map(() => new Float32Array(PATCHES ** 2));
  for (let y = 0, at = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++, at += 4) {
      const patch = Math.floor(y / PATCH_PIXELS) * PATCHES + Math.floor(x / PATCH_PIXELS);
      const weight = data[at + 3] / 255 / PATCH_PIXELS ** 2;
      for (let channel = 0; channel < 3; channel++) channels[channel][patch] += data[at + channel] * weight;
    }
  }
  return channels;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Exposure and white balance hunt, which changes nothing on the table. */
export const differ = (glance, earlier) => glance.some((now, channel) => {
  const then = earlier[channel];
  const gain = (mean(then) + 1) / (mean(now) + 1);
  const differences = now.map((value, at) => Math.abs(value * gain - then[at]));
  const limit = Math.min(Math.max(NOISE_FACTOR * mean(differences), MIN_CHANGE), MAX_NOISE);
  return Math.max(gain, 1 / gain) > MAX_GAIN || differences.some((difference) => difference > limit);
});
