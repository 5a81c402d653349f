// This device's camera, sending frames to the table for as long as it gives new ones.

import { grabFrame, listCameras, startCamera, stopCamera } from "../camera.js";

const FRAME_MS = 110;
const FRAME_WIDTH = 1280;
const FRAME_QUALITY = 0.85;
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
      [this.track, this.trouble] = [track, null];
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
          await this.#link.sendFrame(await grabFrame(video, FRAME_QUALITY));
          if (this.track === track) this.#report(null);
        } catch (error) {
          // After a reload, the page's own last frames hold the table for a moment.
          if (error.code === "camera-taken") this.#report(error.message);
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
