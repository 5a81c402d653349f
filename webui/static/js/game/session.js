// One open game: edits show at once and are saved in order, with undo, and never over another
// phone's changes unasked. An edit is a function from the game to the fields it changes.

import { api } from "../api.js";

const EDITABLE = ["position", "options", "players", "title", "hints"];
const POLL_MS = 2500;

const editable = (game) => Object.fromEntries(EDITABLE.map((field) => [field, game[field]]));
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const applied = (game, edits) => edits.reduce((current, edit) => ({ ...current, ...edit(current) }), game);
const differences = (from, to) =>
  Object.fromEntries(EDITABLE.filter((field) => !same(from[field], to[field])).map((field) => [field, to[field]]));

export const withOptions = (changes) => ({ options }) => ({ options: { ...options, ...changes } });
export const withPosition = (changes) => ({ position }) => ({ position: { ...position, ...changes } });

/** Fires "change" whenever `game`, `trouble` or `clash` may have changed. */
export class GameSession extends EventTarget {
  /** The last failure to save, or null. */
  trouble = null;
  /** Our edits that another phone's got ahead of, until the user decides; or null. */
  clash = null;
  #saved;
  #unsaved = [];
  #undo = [];
  #redo = [];
  #work = Promise.resolve();
  #hearsNews;

  /** Without `fetchesNews`, others' changes come in through `learn`. */
  constructor(game, { fetchesNews = true } = {}) {
    super();
    this.#saved = game;
    this.#hearsNews = !fetchesNews;
    this.#pollLater();
  }

  get game() { return applied(this.#saved, this.#unsaved); }
  get isSaved() { return this.#unsaved.length === 0; }
  get canUndo() { return this.#undo.length > 0; }
  get canRedo() { return this.#redo.length > 0; }

  /** With `joinsLast`, one undo takes back this edit and the one before, as in a brush stroke. */
  edit(change, { joinsLast = false } = {}) {
    const before = editable(this.game);
    if (same(before, editable(applied(this.game, [change])))) return false;
    if (!joinsLast) this.#undo.push(before);
    this.#redo = [];
    this.#queue(change);
    return true;
  }

  undo() { this.#step(this.#undo, this.#redo); }
  redo() { this.#step(this.#redo, this.#undo); }

  /** Settle a clash: make our edits again on top of the other phone's, or drop them. */
  settleClash(keepOurs) {
    const edits = this.clash;
    this.clash = null;
    if (keepOurs) this.edit((game) => editable(applied(game, edits)));
    this.#changed();
  }

  /** Take a later revision. Edits under way go on top of it, unless they are to the position. */
  learn(game) {
    return this.#inTurn(() => {
      const isBoardEdited = !same(this.game.position, this.#saved.position);
      if (game.revision <= this.#saved.revision || isBoardEdited) return;
      this.#adopt(game);
      this.#changed();
    });
  }

  /** Resolves once the edits made so far have been sent. */
  settled() { return this.#work; }

  /** Let the server change the game, undoably: `request(revision)` resolves to the new game. */
  replace(request) {
    return this.#inTurn(async () => {
      const before = editable(this.game);
      try {
        this.#saved = await request(this.#saved.revision);
        this.#undo.push(before);
        this.#redo = [];
      } catch (error) {
        if (error.code === "conflict") this.#adopt(error.body.current);
        throw error;
      } finally {
        this.#changed();
      }
    });
  }

  #step(from, to) {
    if (!from.length) return;
    const target = from.pop();
    to.push(editable(this.game));
    const changes = differences(this.game, target);
    this.#queue(() => changes);
  }

  #queue(change) {
    this.#unsaved.push(change);
    this.#changed();
    this.#inTurn(() => this.#save());
  }

  #inTurn(task) {
    const result = this.#work.then(task);
    this.#work = result.catch(() => {});
    return result;
  }

  async #save() {
    const count = this.#unsaved.length;
    if (!count) return;
    const wanted = this.game;
    try {
      const body = { revision: this.#saved.revision, ...differences(this.#saved, wanted) };
      this.#saved = await api("PATCH", `/games/${wanted.id}`, body);
      this.#unsaved.splice(0, count);
      this.trouble = null;
    } catch (error) {
      this.#failed(error, wanted, count);
    }
    this.#changed();
  }

  #failed(error, wanted, count) {
    this.trouble = error;
    if (error.code === "conflict") {
      this.trouble = null;
      const { current } = error.body;
      // Our own save can be what we meet, if its answer was lost on the way back.
      if (same(editable(current), editable(wanted))) {
        this.#saved = current;
        this.#unsaved.splice(0, count);
      } else {
        this.clash = [...(this.clash ?? []), ...this.#unsaved.splice(0)];
        this.#adopt(current);
      }
    } else if (error.status === 400) {
      // Sending it again would only be refused again, and hold up every later edit.
      this.#unsaved = [];
      this.#adopt(this.#saved);
    }
  }

  /** Undo would put back a whole earlier state, and with it wipe out the other phone's work. */
  #adopt(game) {
    this.#saved = game;
    this.#undo = [];
    this.#redo = [];
  }

  #pollLater() {
    setTimeout(async () => {
      await this.#inTurn(() => (this.isSaved ? this.#fetchNews() : this.#save()));
      this.#pollLater();
    }, POLL_MS);
  }

  async #fetchNews() {
    if (document.hidden || this.#hearsNews) return;
    const { id, revision } = this.#saved;
    // A failure loses nothing here; the next edit will report it.
    const news = await api("GET", `/games/${id}`, undefined, { "If-None-Match": `"${revision}"` }).catch(() => null);
    if (!news || !this.isSaved) return;
    this.#adopt(news);
    this.dispatchEvent(new Event("news"));
    this.#changed();
  }

  #changed() { this.dispatchEvent(new Event("change")); }
}
