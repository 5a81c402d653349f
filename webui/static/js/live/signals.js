// Getting attention: sounds, a voice, a buzz, and a screen that stays on.

// Notes in hertz, and the seconds that each lasts.
const TUNES = {
  foul: { notes: [880, 620, 880, 620], seconds: 0.18, volume: 0.4, buzz: [250, 100, 250] },
  trouble: { notes: [440, 330], seconds: 0.2, volume: 0.25, buzz: 200 },
  move: { notes: [1040], seconds: 0.05, volume: 0.08 },
  end: { notes: [523, 659, 784, 1047], seconds: 0.14, volume: 0.2 },
};

const [MUTED, TURNS] = ["muted", "announce-turns"];

/** Never one that sends its words to a service. The calls are in English. */
function localVoice() {
  const voices = (window.speechSynthesis?.getVoices() ?? []).filter(({ localService, lang }) => localService && lang.startsWith("en"));
  return voices.find((voice) => voice.default) ?? voices.find(({ lang }) => lang.replace("_", "-") === navigator.language) ?? voices[0];
}

/** Fires "change" when what it offers may have changed. Browsers allow no sound before a first tap. */
export class Sound extends EventTarget {
  #audio = null;
  #isMuted = Boolean(localStorage.getItem(MUTED));
  #hasSpokenInTap = false;
  /** The keys of the calls that held last time; null before the first. */
  #known = null;

  constructor() {
    super();
    window.speechSynthesis?.addEventListener("voiceschanged", () => this.#changed());
  }

  get hasVoice() { return Boolean(localVoice()); }
  get withTurns() { return Boolean(localStorage.getItem(TURNS)); }
  set withTurns(isOn) { this.#changed(localStorage.setItem(TURNS, isOn ? "yes" : "")); }
  get isOn() { return !this.#isMuted && this.#audio?.state === "running"; }

  toggle() {
    this.#isMuted = this.isOn;
    localStorage.setItem(MUTED, this.#isMuted ? "yes" : "");
    if (this.#isMuted) window.speechSynthesis?.cancel();
    this.wake();
    this.#changed();
  }

  /** Call it inside a tap, or once the camera runs, which most browsers take for one. */
  wake() {
    if (this.#isMuted) return;
    // Otherwise an iPhone's silent switch mutes the alert.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    this.#audio ??= Object.assign(new AudioContext(), { onstatechange: () => this.#changed() });
    this.#audio.resume();
    // An iPhone's voice is silent until it has been used inside a tap.
    if (!this.#hasSpokenInTap && navigator.userActivation?.isActive) this.#hasSpokenInTap = this.#say("");
  }

  /** Make those of `calls` that are new, and return them. What held when the page opened is no news. */
  announce(calls) {
    const [known, keys] = [this.#known, calls.map(({ key }) => key)];
    const fresh = known ? calls.filter(({ key }) => !known.includes(key)) : [];
    this.#known = keys;
    // A sentence that is no longer true is not finished.
    if (known?.some((key) => !keys.includes(key))) window.speechSynthesis?.cancel();
    const tune = fresh.find((call) => call.tune)?.tune;
    if (tune) this.play(tune);
    if (this.isOn) new Set(fresh.map(({ text }) => text)).forEach((text) => this.#say(text));
    return fresh;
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

  /** Returns whether there was a voice to say it. */
  #say(text) {
    const voice = localVoice();
    if (voice) speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
    return Boolean(voice);
  }

  #changed() { this.dispatchEvent(new Event("change")); }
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
