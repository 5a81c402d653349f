// The page's line to one table: it sends pictures, and asks for news while it sends none.

import { SLOW_SECONDS, api, upload } from "../api.js";

const POLL_MS = 900;
const FRAME_SECONDS = 15;

/** Fires "change" after every answer or failure. */
export class TableLink extends EventTarget {
  /** The latest answer, less `play`; null before the first. */
  status = null;
  /** {game, turn, log, alerts, pending, looks_over}, or null until a board has been seen. */
  play = null;
  /** The last failure to hear from the table, or null. */
  trouble = null;
  #path;
  #heardAt = -Infinity;
  #work = Promise.resolve();
  // Tells this page's frames from another phone's. `crypto.randomUUID` needs HTTPS.
  #camera = Math.random().toString(36).slice(2);

  constructor(id) {
    super();
    this.#path = `/tables/${id}`;
    this.#poll();
  }

  sendFrame(frame) { return this.#ask((query) => upload(`${this.#path}/frames${query}&camera=${this.#camera}`, "photo", frame, { seconds: FRAME_SECONDS })); }
  /** In place of a frame: the camera runs, and its picture has not changed. */
  sendStill() { return this.#ask((query) => api("POST", `${this.#path}/still${query}&camera=${this.#camera}`)); }
  sendPhoto(photo, signal) { return this.#ask((query) => upload(`${this.#path}/photos${query}`, "photo", photo, { signal })); }
  /** Leave the game and wait for the next one, or go back to it. */
  leaveGame(isLeft) { return this.#ask((query) => api(isLeft ? "POST" : "DELETE", `${this.#path}/next${query}`)); }
  letStand(place) { return this.#ask((query) => api("DELETE", `${this.#path}/alerts/${place}${query}`)); }

  /** The computer's move, or null. It may think for seconds, so frames do not wait for it. With `keepAsLaid`, its last piece stays where it was put. */
  async askComputer(keepAsLaid = false) { return (await api(keepAsLaid ? "DELETE" : "POST", `${this.#path}/computer`, undefined, { seconds: SLOW_SECONDS })).offer; }

  /** One request at a time, so that an old answer never follows a newer one. */
  #ask(request) {
    const answered = this.#work.then(async () => {
      try {
        const { play, ...status } = await request(`?edition=${this.status?.edition ?? ""}`);
        [this.status, this.trouble, this.#heardAt] = [status, null, performance.now()];
        if (play !== undefined) this.play = play;
        return status;
      } catch (error) {
        if (error.code === "offline" || error.status >= 500 || [401, 404].includes(error.status)) this.trouble = error;
        throw error;
      } finally {
        this.dispatchEvent(new Event("change"));
      }
    });
    this.#work = answered.catch(() => {});
    return answered;
  }

  async #poll() {
    await this.#work;
    if (performance.now() - this.#heardAt >= POLL_MS) {
      this.#ask((query) => api("GET", this.#path + query));
      await this.#work;
    }
    setTimeout(() => this.#poll(), POLL_MS / 4);
  }
}
