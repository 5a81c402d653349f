// A table's play in words: the heading that is shown, and the calls that are spoken.
// `game` is always as `asShown` gives it.

import { capitalised } from "../colours.js";
import { listed } from "../messages.js";
import { headline, reasonOf, shownNames } from "../result.js";

// What follows "Ann, your". A rule that is not here is told by the game's view, or by the server.
const FAULTS = {
  "edge-contact": (colour) => `piece touches another ${colour} one along a side.`,
  "no-corner-contact": (colour) => `piece must touch another ${colour} one at a corner.`,
  "no-start-corner": () => "first piece must cover a start square.",
  "duplicate-piece": () => "piece has a shape that is on the board already.",
  "not-a-piece": () => "squares are not one piece.",
  "out-of-turn": () => "piece was played out of turn.",
};

/** The game with its board as it lies, and a name for each of the computer's colours. */
export const asShown = ({ game, pending }) => ({ ...game, position: (!game.final && pending?.position) || game.position, players: shownNames(game) });

/** A name, with the colour where that name has several; or else the colour. */
function playerOf(colour, { players }, palette) {
  const name = players[colour];
  const hasOthers = Object.keys(players).some((other) => other !== colour && players[other] === name);
  return !name ? palette.title(colour) : hasOthers ? `${name}'s ${palette.name(colour)}` : name;
}

/** While the players seem to be packing up, what they lift is no foul to shout about. */
const isPackingUp = ({ looks_over: looksOver, pending }) => Boolean(looksOver && pending?.lifts);

/** The places in the log of the fouls that wait to be dealt with. */
export const openAlerts = (play, game) => (game.final || play.isWaiting || isPackingUp(play) ? [] : play.alerts);

/** A foul in one sentence, with no cells in it. */
export function foulCall(foul, game, view, palette) {
  const { rule, colour } = foul;
  const who = game.players[colour] || palette.title(colour);
  if (rule === "piece-moved") return `One of the ${palette.name(colour)} pieces was moved or taken away. Put it back.`;
  if (rule === "illegal-pass") return `${playerOf(colour, game, palette)} was skipped, but can still move.`;
  const whose = game.computer[colour] ? "The computer's" : `${who}, your`;
  return FAULTS[rule] ? `${whose} ${FAULTS[rule](palette.name(colour))}` : view.foulLine(foul, who) ?? foul.message;
}

/** [[colour, sentence], ...] for each colour that has no move. */
function stuckCalls({ turn, pending }, game, palette) {
  // The answer is the record's, and a piece that is off the board may have made room.
  const isStuck = ([colour, facts]) => facts.can_move === false && (!pending?.lifts || turn.blocked.includes(colour));
  return Object.entries(game.answer.colours).filter(isStuck).map(([colour, facts]) =>
    [colour, `${playerOf(colour, game, palette)} ${(facts.remaining ?? facts.left_over) === 0 && !pending?.lifts ? "has placed every piece" : "cannot move"}.`]);
}

/** [colour, isSure]. The computer's `offer` knows more than the turn does in the first round. */
const dueOf = ({ turn, offer }) => (offer ? [offer.colour, offer.sure] : [turn.to_move ?? turn.likely, Boolean(turn.to_move)]);

/** {colours, title, line, fouls}: whom the table is waiting for, and the fouls to ring. */
export function heading(play, game, view, palette) {
  const { log, offer } = play;
  const alerts = openAlerts(play, game).map((place) => log[place]);
  // A foul that stood, or was there when the referee joined, has no alert but is still ringed.
  const fouls = alerts.length ? alerts : game.answer.violations.filter(({ certain }) => certain && (game.final || !play.pending?.lifts));
  const told = (colours, title, line = "") => ({ colours, title, line, fouls });
  if (game.final || play.isFromPhoto) return told(game.answer.winners, headline(game.answer, game.players, palette), reasonOf(game.answer, view.unit));
  if (play.isWaiting) return told([], "Ready for the next game", "Clear the board and play.");
  if (alerts.length) {
    const { colour, rule } = alerts.at(-1);
    // The camera does not see whose hand it was.
    if (rule === "piece-moved" || game.computer[colour]) return told([colour], rule === "piece-moved" ? "A piece was moved" : "That piece is misplaced");
    return told([colour], `${game.players[colour] || palette.title(colour)} must put it right`);
  }
  if (play.looks_over) return told([], "Is the game over?");
  if (offer?.laid) return told([offer.colour], "Which place is meant?");
  const [due, isSure] = dueOf(play);
  const mover = game.computer[due] ? "Computer" : due && playerOf(due, game, palette);
  const title = due ? `${mover} to move${isSure ? "" : ", it seems"}` : log.length ? "Next player" : "Ready when you are";
  const takenBack = play.pending?.taken_back.map(({ colour }) => playerOf(colour, game, palette)) ?? [];
  const line = takenBack.length ? [`Taken back: ${listed(new Set(takenBack))}. That counts once play goes on.`] : stuckCalls(play, game, palette).map(([, text]) => text);
  if (!log.length && fouls.length) line.push(`Foul: ${view.foulLine(fouls[0], playerOf(fouls[0].colour, game, palette)) ?? fouls[0].message}`);
  return told(due ? [due] : [], title, line.join(" "));
}

const isInDoubt = ({ provisional, questions }) => provisional || questions.length > 0;

function resultCall(game, view, palette) {
  const { answer } = game;
  if (isInDoubt(answer)) return "The game is over. Look at the screen: the result is not sure yet.";
  const [winner, reason] = [headline(answer, game.players, palette), reasonOf(answer, view.unit)];
  return ["The game is over.", `${winner}.`, reason && `${capitalised(reason).replace(/\.$/, "")}.`, answer.legal === false && "But a rule is broken."].filter(Boolean).join(" ");
}

/** [{key, text, tune, needsEyes}, ...]: all that is worth saying of the play as it stands. Only what has a new key is said, so a name being typed says nothing. */
export function callsOf(play, game, view, palette, { withTurns }) {
  const { log, offer } = play;
  const call = (text, key = text, tune = null, needsEyes = Boolean(tune)) => ({ key: JSON.stringify([game.id, key]), text, tune, needsEyes });
  if (game.final) return game.answer.winners.length ? [call(resultCall(game, view, palette), [game.answer.winners, isInDoubt(game.answer)], "end")] : [];
  if (play.isWaiting) return [];
  const stuck = play.looks_over ? [] : stuckCalls(play, game, palette).map(([colour, text]) => call(text, colour));
  const fouls = openAlerts(play, game).map((place) => call(foulCall(log[place], game, view, palette), log[place], "foul"));
  const [[due, isSure], moves] = [dueOf(play), log.filter(({ event }) => event === "move").length];
  const next = () => {
    if (play.looks_over) return call("Is the game over?", "over", null, true);
    if (offer?.laid) return call("That is not where the computer meant its piece. Move it, or keep it there.", offer.laid, "trouble");
    if (offer) return call(`${isSure ? "The" : "If everyone has begun, the"} computer plays ${palette.name(due)}. Lay the piece as the screen shows.`, [moves, offer.cells], null, true);
    return withTurns && isSure && !game.computer[due] && call(`${playerOf(due, game, palette)} to move.`, [moves, due]);
  };
  return [...fouls, ...stuck, !fouls.length && next()].filter(Boolean);
}
