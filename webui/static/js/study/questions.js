// Asking the server about one position of a game.

import { SLOW_SECONDS, api } from "../api.js";

/** `at` is a number of moves; without it, the game as it stands. Empty values are left out. */
export const askerOf = (id, at) => (what, values = {}) => {
  const query = new URLSearchParams(Object.entries({ at, ...values }).filter(([, value]) => value != null));
  return api("GET", `/games/${id}/${what}?${query}`, undefined, { seconds: SLOW_SECONDS });
};

/** Without a calibrated set, finding no move in Block Ness does not show that there is none. */
export const noMove = ({ answer }, palette, colour) =>
  (answer.colours[colour]?.can_move === false
    ? `${palette.title(colour)} cannot move: none of the pieces left fits anywhere.`
    : `No move was found for ${palette.name(colour)} that is sure to be allowed.`);
