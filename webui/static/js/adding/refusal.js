// A photo that did not become a game: why not, and what can be done about it.

import { api, isHost } from "../api.js";
import { button, html } from "../dom.js";
import { notice, reporting } from "../messages.js";
import { chooseAndEnter } from "./by-hand.js";

/** `name` is the file's. `retry()` sends it again, and `restored(game)` is told of a deleted game that is back. */
export const refusal = ({ code, message, body }, games, { name, retry, restored }) =>
  notice(code === "deleted-game" ? "warn" : "bad", null,
    html("p", {}, name && html("strong", {}, `${name}: `), message),
    html("div", { class: "actions" },
      retry && button("Send it again", retry),
      code === "no-board" && button("Enter by hand", () => chooseAndEnter(games)),
      code === "deleted-game" && isHost && button("Bring it back", reporting(async () => restored(await api("POST", `/games/${body.id}/restore`))))));
