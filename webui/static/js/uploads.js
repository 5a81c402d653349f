// Sending a photo or a film to be read: small where that can be done, and else as it is.

import { MAX_FILE_BYTES, upload } from "./api.js";
import { isFilm, smallPictures, takenAt } from "./shrinking.js";

// Under these, shrinking would gain little.
const [SMALL_PHOTO_BYTES, SMALL_FILM_BYTES] = [500_000, 1_500_000];
const READING = "Reading the board…";

/** What has come straight from a camera, and so is of today even with no tag to say so. */
export const justTaken = new WeakSet();

const isLarge = (file) => file.size > (isFilm(file) ? SMALL_FILM_BYTES : SMALL_PHOTO_BYTES);

/** A small copy of a large photo, or else the file itself. */
export const shrunk = async (file) => (isLarge(file) && !isFilm(file) && (await smallPictures(file))?.[0]) || file;

/** As the server knows a whole file. One that is too large to be sent whole goes by its beginning. */
async function fingerprintOf(file) {
  const digest = await crypto.subtle.digest("SHA-256", await file.slice(0, MAX_FILE_BYTES).arrayBuffer());
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** `identity()` gives the fields that go with a small copy alone. */
async function send(path, file, { fields, signal, tell }, identity) {
  const post = (files, more, sending) => upload(path, "photo", files, {
    fields: { ...fields, ...more },
    signal,
    onProgress: (share) => (share < 1 ? tell(`${sending}…`, share) : tell(READING)),
    onBusy: () => tell("Many photos are waiting. Yours goes in as soon as there is room…"),
  });
  tell(isLarge(file) && isFilm(file) ? "Picking the sharpest frames…" : READING);
  const [small, known] = isLarge(file) && identity ? await Promise.all([smallPictures(file), identity()]) : [];
  if (!small) return post(file, {}, "Sending");
  try {
    return await post(small, { ...known, film: isFilm(file) || null }, "Sending");
  } catch (error) {
    if (error.code !== "no-board" || file.size > MAX_FILE_BYTES) throw error;
    return post(file, {}, "No board showed in a small copy. Sending it at full size");
  }
}

/** Make a game of `file`. `options` holds text `fields`, an abort `signal`, and `tell(text, share)` for progress. */
export function sendNewGame(file, options) {
  const fields = { ...options.fields, taken_at: justTaken.has(file) ? new Date().toISOString() : null };
  const identity = async () => ({ fingerprint: await fingerprintOf(file), taken_at: fields.taken_at ?? await takenAt(file) });
  // Over plain HTTP a browser will not take a fingerprint. That is a home network, which is quick.
  return send("/games", file, { ...options, fields }, isSecureContext && identity);
}

/** Add `file` to a game's photos. */
export const sendView = (id, file, options) => send(`/games/${id}/photos`, file, options, () => ({}));
