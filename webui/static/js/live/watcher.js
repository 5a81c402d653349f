// This device's camera, sending frames to the table whenever the board looks different.

import { grabFrame, listCameras, startCamera, stopCamera } from "../camera.js";
import { differ, glanceAt } from "./glance.js";

const FRAME_MS = 110;
const FRAME_WIDTH = 1280;
const FRAME_QUALITY = 0.85;
// The table takes a camera for stopped after two seconds without a word.
const STILL_MS = 700;
// The referee wants a few frames after a change. One that goes on wanting them is not learning.
const SETTLING_MS = 10_000;
// What an unchanged picture may cost, in case a change was too faint to be noticed here.
const IDLE_BYTES_PER_MS = 1.5;
const FROZEN_MS = 1500;
const FROZEN = "The camera has stopped sending pictures. Keep this page in front, and check the cable.";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Fires "change" when it starts, stops or meets trouble. */
export class Watcher extends EventTarget {
  /** The running camera's track, or null. */
  track = null;
  cameras = [];
  /** In words, or null. */
  trouble = null;
  #video;
  #link;
  #memory;
  /** Of the last frame that the table got: {glance, outline, at, bytes}, or null. */
  #sent = null;
  #changedAt = 0;
  #spokeAt = 0;
  #edition = null;

  constructor(video, link, tableId) {
    super();
    [this.#video, this.#link, this.#memory] = [video, link, `camera-${tableId}`];
  }

  /** Start again after a reload, or if `isWanted`. */
  resume(isWanted) {
    const deviceId = sessionStorage.getItem(this.#memory);
    if (isWanted || deviceId !== null) this.start(deviceId || undefined);
  }

  async start(deviceId) {
    this.track = null;
    try {
      const track = await startCamera(this.#video, { deviceId, width: FRAME_WIDTH });
      [this.track, this.trouble, this.#sent] = [track, null, null];
      sessionStorage.setItem(this.#memory, track.getSettings().deviceId ?? "");
      this.#send(track);
    } catch (error) {
      this.stop(error.message);
    }
    this.cameras = await listCameras();
    this.dispatchEvent(new Event("change"));
  }

  stop(trouble = null) {
    stopCamera(this.#video);
    sessionStorage.removeItem(this.#memory);
    [this.track, this.trouble] = [null, trouble];
    this.dispatchEvent(new Event("change"));
  }

  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.dispatchEvent(new Event("change"));
  }

  /** A frame if the board has changed or the referee needs another look, and else only a sign of life. */
  async #tellTable() {
    const [video, link, sent, now] = [this.#video, this.#link, this.#sent, performance.now()];
    const { edition, outline, wants_frames: wantsFrames } = link.status ?? {};
    if (!sent) await link.sendStill(); // a refusal then costs no frame
    const isChanged = !sent || Boolean(outline) !== Boolean(sent.outline) || differ(glanceAt(video, sent.outline), sent.glance);
    if (isChanged || edition !== this.#edition) [this.#changedAt, this.#edition] = [now, edition];
    if (isChanged || (wantsFrames && now - this.#changedAt < SETTLING_MS) || now - sent.at > sent.bytes / IDLE_BYTES_PER_MS) {
      const glance = glanceAt(video, outline);
      const frame = await grabFrame(video, FRAME_QUALITY);
      await link.sendFrame(frame);
      this.#sent = { glance, outline, at: now, bytes: frame.size };
    } else if (now - this.#spokeAt > STILL_MS) await link.sendStill();
    else return;
    this.#spokeAt = now;
  }

  async #send(track) {
    const video = this.#video;
    let [frames, sentFrame, freshAt] = [0, -1, performance.now()];
    const count = () => this.track === track && video.requestVideoFrameCallback(() => count(frames++));
    // Safari's `currentTime` runs on when the camera freezes. Older Firefox has nothing else.
    const currentFrame = () => (video.requestVideoFrameCallback ? frames : video.currentTime);
    if (video.requestVideoFrameCallback) count();
    while (this.track === track) {
      const rest = pause(FRAME_MS);
      if (track.readyState === "ended") return this.stop(FROZEN);
      // A frozen picture must not be sent: it would pass for a quiet board.
      if (currentFrame() !== sentFrame && !track.muted && video.videoWidth) {
        sentFrame = currentFrame();
        try {
          await this.#tellTable();
          if (this.track === track) this.#report(null);
        } catch (error) {
          this.#sent = null; // the table may have forgotten it
          // After a reload, the page's own last frames hold the table for a moment.
          if (error.status >= 400 && error.status < 500) this.#report(error.message);
          await pause(FROZEN_MS / 2);
        }
        freshAt = performance.now();
      } else if (performance.now() - freshAt > FROZEN_MS) {
        this.#report(FROZEN);
        video.play().catch(() => {});
      }
      await rest;
    }
  }
}
