// Getting attention: sounds, a buzz, and a screen that stays on.

// Notes in hertz, and the seconds that each lasts.
const TUNES = {
  foul: { notes: [880, 620, 880, 620], seconds: 0.18, volume: 0.4, buzz: [250, 100, 250] },
  trouble: { notes: [440, 330], seconds: 0.2, volume: 0.25, buzz: 200 },
  move: { notes: [1040], seconds: 0.05, volume: 0.08 },
  end: { notes: [523, 659, 784, 1047], seconds: 0.14, volume: 0.2 },
};

/** Fires "change" when `isOn` may have changed. Browsers allow no sound before a first tap. */
export class Sound extends EventTarget {
  #audio = null;
  #isMuted = false;

  get isOn() { return !this.#isMuted && this.#audio?.state === "running"; }

  toggle() {
    this.#isMuted = this.isOn;
    this.wake();
    this.dispatchEvent(new Event("change"));
  }

  /** Call it inside a tap, or once the camera runs, which most browsers take for one. */
  wake() {
    if (this.#isMuted) return;
    // Otherwise an iPhone's silent switch mutes the alert.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    this.#audio ??= Object.assign(new AudioContext(), { onstatechange: () => this.dispatchEvent(new Event("change")) });
    this.#audio.resume();
  }

  play(name) {
    const { notes, seconds, volume, buzz } = TUNES[name];
    if (buzz && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(buzz);
    if (!this.isOn) return;
    const audio = this.#audio;
    const tone = new OscillatorNode(audio, { type: "triangle" });
    notes.forEach((note, index) => tone.frequency.setValueAtTime(note, audio.currentTime + index * seconds));
    tone.connect(new GainNode(audio, { gain: volume })).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + notes.length * seconds);
  }
}

/**
 * Calls `report(isHeld)` after each try. The lock needs HTTPS and, on iOS, a tap. It is lost
 * whenever the page is hidden, and power saving may refuse it.
 */
export function keepScreenAwake(report) {
  let lock = null;
  async function ask() {
    if (document.hidden || (lock && !lock.released)) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
    report(Boolean(lock));
  }
  for (const type of ["visibilitychange", "click"]) document.addEventListener(type, ask);
  ask();
}
