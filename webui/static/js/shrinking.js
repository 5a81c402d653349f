// A photo or a film made small enough for a slow line. A canvas drops a file's tags, so what
// they said is read here and sent beside it.

// Every real photo that was tried reads the same at this size, in under 400 kB.
const LONG_SIDE = 1600;
const JPEG_QUALITY = 0.8;
const [FRAMES_SENT, FRAMES_COMPARED] = [5, 2];
// A longer film may show a whole game, which is for the server to say.
const LONGEST_FILM_SECONDS = 120;
// A browser that cannot play a film may never say so.
const PATIENCE_MS = 5000;
// Tags lie near one end of a file.
const END_BYTES = 1 << 20;
const EXIF = { details: 0x8769, taken: 0x9003, zone: 0x9011 };
const SECONDS_FROM_1904_TO_1970 = 2082844800;

export const isFilm = (file) => file.type.startsWith("video/");

// One for all, since iOS caps the memory of all canvases together.
const canvas = document.createElement("canvas");

function jpegOf(source, width, height) {
  const scale = Math.min(1, LONG_SIDE / Math.max(width, height));
  Object.assign(canvas, { width: Math.round(scale * width), height: Math.round(scale * height) });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(source, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => canvas.toBlob((jpeg) => (jpeg ? resolve(jpeg) : reject(new Error("No picture"))), "image/jpeg", JPEG_QUALITY));
}

const awaited = (element, event) => new Promise((resolve, reject) => {
  element.addEventListener(event, resolve, { once: true });
  element.addEventListener("error", reject, { once: true });
  setTimeout(reject, PATIENCE_MS);
});

/** An image element turns the picture upright, as its tags say. */
async function smallPhoto(src) {
  const image = Object.assign(new Image(), { src });
  await awaited(image, "load");
  return [await jpegOf(image, image.naturalWidth, image.naturalHeight)];
}

/** The sharper frame from the middle of each stretch. Blur makes a JPEG smaller. */
async function sharpFrames(src) {
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "auto", src });
  await awaited(video, "loadedmetadata");
  if (!(video.duration <= LONGEST_FILM_SECONDS) || !video.videoWidth) throw new Error("Not a short film");
  const frames = [];
  for (let stretch = 0; stretch < FRAMES_SENT; stretch++) {
    for (let look = 1; look <= FRAMES_COMPARED; look++) {
      video.currentTime = ((stretch + look / (FRAMES_COMPARED + 1)) * video.duration) / FRAMES_SENT;
      await awaited(video, "seeked");
      const frame = await jpegOf(video, video.videoWidth, video.videoHeight);
      if (frame.size > (frames[stretch]?.size ?? 0)) frames[stretch] = frame;
    }
  }
  return frames;
}

/** A photo as one small JPEG, or a film as a few, under its own name. Null if this browser cannot decode it. */
export async function smallPictures(file) {
  const url = URL.createObjectURL(file);
  const jpegs = await (isFilm(file) ? sharpFrames : smallPhoto)(url).catch(() => null);
  URL.revokeObjectURL(url);
  return jpegs && jpegs.map((jpeg) => new File([jpeg], file.name ?? "camera.jpg", { type: jpeg.type }));
}

/** From the Exif block of a JPEG, HEIC, PNG or WebP. `text` has a letter for each byte of `data`. */
function photoTime(data, text) {
  const [mark] = text.matchAll(/(?:Exif\0\0|eXIf|EXIF.{4})(?=II\*\0|MM\0\*)/gs);
  const start = mark.index + mark[0].length;
  const number = (bits, at) => data[`getUint${bits}`](start + at, text[start] === "I");
  function pointer(folder, tag) {
    const entries = Array.from({ length: number(16, folder) }, (_, index) => folder + 2 + 12 * index);
    const entry = entries.find((at) => number(16, at) === tag);
    return entry && number(32, entry + 8);
  }
  const details = pointer(number(32, 4), EXIF.details);
  const value = (tag, length) => text.substr(start + pointer(details, tag), length);
  const zone = value(EXIF.zone, 6).match(/^[+-]\d\d:\d\d/) ?? "";
  return new Date(value(EXIF.taken, 19).replace(/^(\d{4}):(\d\d):(\d\d) /, "$1-$2-$3T") + zone);
}

/** From an iPhone's own tag, which outlasts trimming, or else the header of an MP4 or MOV, where zero is no date. */
function filmTime(data, text) {
  const own = text.match(/quicktime\.creationdate.*?(\d{4}-\d\d-\d\dT[\d:]{8}[+-]\d\d):?(\d\d)/s);
  if (own) return new Date(`${own[1]}:${own[2]}`);
  const header = text.indexOf("mvhd\0");
  const seconds = header >= 0 && data.getUint32(header + 8);
  return new Date(seconds > SECONDS_FROM_1904_TO_1970 ? 1000 * (seconds - SECONDS_FROM_1904_TO_1970) : NaN);
}

/** When a photo or film was taken, in ISO form, or null if its tags are missing or broken. */
export async function takenAt(file) {
  const ends = await new Blob([file.slice(0, END_BYTES), file.slice(-END_BYTES)]).arrayBuffer();
  try {
    return (isFilm(file) ? filmTime : photoTime)(new DataView(ends), new TextDecoder("latin1").decode(ends)).toISOString();
  } catch {
    return null;
  }
}
