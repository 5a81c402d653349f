// One open game. Edits show at once, wait in this browser until the server has them, and never
// go over another phone's change to the board unasked.
//
// An edit is plain data: any of the keys that PATCH takes, and `board`. Players and options are
// merged key by key. `board` lists corrections in the terms of the game's view. A game with no id
// is a draft: the server judges its edits, and keeps nothing.

import { api } from "../api.js";
import { loadView } from "../views/index.js";

const POLL_MS = 2500;
const TYPING_MS = 500;
const TYPED = ["players", "title", "played_at"];
const UNSENT = "unsent-";

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isObject = (value) => value?.constructor === Object;
const merged = (old, changes) =>
  (isObject(old) && isObject(changes)
    ? { ...old, ...Object.fromEntries(Object.entries(changes).map(([key, value]) => [key, merged(old[key], value)])) }
    : changes);

/** Fires "change" whenever anything that it offers may have changed, and "news" for another's edit. */
export class GameSession extends EventTarget {
  /** The last failure to save, or null. */
  trouble = null;
  /** Our corrections that another phone's got ahead of, until the user decides; or null. */
  clash = null;

  #saved;
  #view;
  #polls;
  #unsent = [];
  /** The position that the unsent corrections were made on. */
  #base = null;
  #undo = [];
  #redo = [];
  #isReplacing = false;
  #work = Promise.resolve();
  #timer;

  /** Without `polls`, others' changes come in through `learn`. */
  constructor(game, view, { polls = false } = {}) {
    super();
    [this.#saved, this.#view, this.#polls] = [game, view, polls];
    const left = game.id && JSON.parse(localStorage.getItem(this.#key));
    if (left) {
      [this.#unsent, this.#base] = [left.unsent, left.base];
      this.#adopt(game);
    }
    this.#later(left ? 0 : POLL_MS);
  }

  get game() { return this.#applied(this.#saved, this.#unsent); }
  get isSaved() { return this.#unsent.length === 0; }
  /** Whether the answer lags behind an edit that could change it. */
  get isStale() { return this.#isReplacing || this.#unsent.some((edit) => ["board", "options", "final", "seating"].some((key) => key in edit)); }
  get canUndo() { return Boolean(this.#saved.id) && (this.#undo.length > 0 || !this.isSaved); }
  get canRedo() { return this.#redo.length > 0 && this.isSaved; }
  get #key() { return UNSENT + this.#saved.id; }

  /** While `isTyping`, it is sent after a pause. */
  edit(change, { isTyping = false } = {}) {
    if (change.board) this.#base ??= this.#saved.position;
    this.#unsent.push(change);
    this.#changed();
    this.#later(isTyping ? TYPING_MS : 0);
  }

  /** The game as it would be with `changes`. Nothing is stored. */
  async preview(changes) {
    const { id, game, position, options, players, photos } = this.#saved;
    if (id) return api("POST", `/games/${id}/preview`, changes);
    return { ...(await api("POST", "/games/preview", { game, position, options, players, ...changes })), photos };
  }

  /** Resolves once every edit is stored, or else throws why not. */
  async saved() {
    await this.#inTurn(() => this.#send());
    if (!this.isSaved) throw this.trouble;
  }

  /** Let the server change the game: `request(revision)` resolves to the new one. */
  async replace(request, steps = this.#undo) {
    await this.saved();
    return this.#inTurn(async () => {
      const { revision } = this.#saved;
      this.#changed(this.#isReplacing = true);
      try {
        this.#saved = await request(revision);
        steps.push(revision);
      } catch (error) {
        if (error.code === "conflict") this.#adopt(error.body.current);
        throw error;
      } finally {
        this.#changed(this.#isReplacing = false);
      }
    });
  }

  restore(number, steps) {
    const path = `/games/${this.#saved.id}/revisions/${number}/restore`;
    return this.replace((revision) => api("POST", `${path}?revision=${revision}`), steps);
  }

  undo() { return this.#step(this.#undo, this.#redo); }
  redo() { return this.#step(this.#redo, this.#undo); }

  /** Settle a clash: make our corrections again on top of the other phone's, or drop them. */
  settleClash(keepOurs) {
    const board = this.clash;
    this.clash = null;
    if (keepOurs) this.edit({ board });
    this.#changed();
  }

  forgetTrouble() {
    this.trouble = null;
    this.#changed();
  }

  /** Take a later revision. */
  learn(game) {
    return this.#inTurn(() => {
      if (game.revision <= this.#saved.revision) return;
      this.#adopt(game);
      this.#changed();
    });
  }

  async #step(from, to) {
    await this.#inTurn(() => this.#send());
    if (!this.isSaved) {
      this.#unsent.pop();
      this.#changed();
    } else if (from.length) {
      await this.restore(from.at(-1), to);
      from.pop();
      this.#changed();
    }
  }

  #applied(game, edits) {
    return edits.reduce((now, { board = [], ...fields }) =>
      ({ ...merged(now, fields), position: board.reduce((position, each) => this.#view.corrected(position, each), now.position) }), game);
  }

  #inTurn(task) {
    const result = this.#work.then(task);
    this.#work = result.catch(() => {});
    return result;
  }

  async #send() {
    while (!this.isSaved) {
      // One tap is one revision, which Undo takes back. What is typed goes together.
      const firstTap = this.#unsent.findIndex((edit) => Object.keys(edit).some((key) => !TYPED.includes(key)));
      const edits = this.#unsent.slice(0, firstTap < 0 ? undefined : firstTap || 1);
      const [count, wanted] = [edits.length, this.#applied(this.#saved, edits)];
      const keys = edits.flatMap(Object.keys).map((key) => (key === "board" ? "position" : key));
      const body = Object.fromEntries(keys.map((key) => [key, wanted[key]]));
      try {
        this.#saved = await (wanted.id ? api("PATCH", `/games/${wanted.id}`, { ...body, revision: wanted.revision }) : this.preview(body));
        this.#unsent.splice(0, count);
        this.#undo.push(wanted.revision);
        [this.#redo.length, this.trouble, this.#base] = [0, null, this.#saved.position];
      } catch (error) {
        if (error.code !== "conflict") return this.#failed(error, count);
        this.#adopt(error.body.current);
      } finally {
        this.#changed();
      }
    }
  }

  #failed(error, count) {
    this.trouble = error;
    // Sending it again would only be refused again, and hold up every later edit.
    if (error.status === 400) this.#unsent.splice(0, count);
  }

  /** Undo would put back a whole earlier state, and with it wipe out the other phone's work. */
  #adopt(game) {
    const ours = this.#unsent.filter(({ board }) => board);
    if (ours.length && !same(game.position, this.#base)) {
      // It may be our own save that we meet, if its answer was lost on the way back.
      const isThere = same(this.#view.piecesOf(this.#applied(game, ours).position), this.#view.piecesOf(game.position));
      if (!isThere) {
        this.clash = [...(this.clash ?? []), ...ours.flatMap(({ board }) => board)];
        this.#unsent = this.#unsent.filter(({ board }) => !board);
      }
    }
    [this.#saved, this.#base, this.#undo.length, this.#redo.length] = [game, game.position, 0, 0];
    if (this.isSaved) this.trouble = null;
  }

  #later(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const timer = this.#timer;
      await this.#inTurn(() => (this.isSaved ? this.#fetchNews() : this.#send()));
      if (timer === this.#timer && (this.#polls || !this.isSaved)) this.#later(POLL_MS);
    }, milliseconds);
  }

  async #fetchNews() {
    if (document.hidden || !this.#polls) return;
    const { id, revision } = this.#saved;
    // A failure loses nothing here; the next edit will report it.
    const news = await api("GET", `/games/${id}`, undefined, { headers: { "If-None-Match": `"${revision}"` } }).catch(() => null);
    if (!news) return;
    this.#adopt(news);
    this.#changed();
    this.dispatchEvent(new Event("news"));
  }

  /** iOS closes a page with no warning, so what is unsent is kept for the next time it opens. */
  #changed() {
    if (this.isSaved) {
      this.#base = null;
      localStorage.removeItem(this.#key);
    } else localStorage.setItem(this.#key, JSON.stringify({ unsent: this.#unsent, base: this.#base }));
    this.dispatchEvent(new Event("change"));
  }
}

/** Send what was typed or tapped on a page that was left too soon, so that this one can show it. */
export function sendLeftEdits(games) {
  const send = async (key) => {
    const game = await api("GET", `/games/${key.slice(UNSENT.length)}`);
    const { unsent, base } = JSON.parse(localStorage.getItem(key));
    // A correction that clashes with another phone's needs its own page, to ask.
    if (unsent.some(({ board }) => board) && !same(base, game.position)) return;
    await new GameSession(game, await loadView(games[game.game])).saved();
  };
  const forgetIfGone = (key) => (error) => error.status === 404 && localStorage.removeItem(key);
  return Promise.all(Object.keys(localStorage).filter((key) => key.startsWith(UNSENT)).map((key) => send(key).catch(forgetIfGone(key))));
}

/** Call `draw` now, and after each of the session's changes until the dialog is closed. */
export function whileOpen(dialog, session, draw) {
  session.addEventListener("change", draw);
  dialog.addEventListener("close", () => session.removeEventListener("change", draw));
  draw();
}

export const saveState = ({ trouble, clash, isSaved }) => (trouble || clash ? "Not saved" : isSaved ? "Saved" : "Saving…");
