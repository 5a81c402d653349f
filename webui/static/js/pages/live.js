import { api } from "../api.js";
import { hasLiveCamera, secureUrl } from "../camera.js";
import { button, byId, dropdown, html, icon, show, showChanged, tick } from "../dom.js";
import { followGame } from "../live/play.js";
import { openSecureWay } from "../live/secure-way.js";
import { Sound, keepScreenAwake } from "../live/signals.js";
import { TableLink } from "../live/table.js";
import { Watcher } from "../live/watcher.js";
import { loading } from "../messages.js";
import { acceptDropAndPaste, photoButtons } from "../photo-sources.js";
import { shrunk } from "../uploads.js";
import { loadView } from "../views/index.js";

const STOPPED = "The table's camera has stopped sending pictures. Moves are caught up when it is back.";
const IDLE = "No camera is watching. Start one, or take a photo after each move.";

let games, views;
await new Promise((ready) => loading(async () => {
  ({ games } = await api("GET", "/rules"));
  views = Object.fromEntries(await Promise.all(Object.values(games).map(async (rules) => [rules.name, await loadView(rules)])));
  ready();
}));

const { id } = byId("table").dataset;
const link = new TableLink(id);
const watcher = new Watcher(byId("video"), link, id);
const sound = new Sound();
const [mainSource, otherSource] = photoButtons(sendPhoto).filter((each) => each.tagName !== "P");
let [shownPlay, drawPlay, shownTrouble, wasWaiting] = [null, null, null, null];
/** About the last photo sent from here: {message, tone, action, holds()}, or null. */
let photoNews = null;

function showPlay() {
  const { play, status } = link;
  if (play === shownPlay && (!play || status.waiting === wasWaiting)) return;
  if (!play) return location.reload(); // the game was deleted
  if (play.game.id !== shownPlay?.game.id) drawPlay = followGame(link, games, views[play.game.game], sound, shownPlay?.game);
  byId("table").classList.add("begun");
  for (const section of document.querySelectorAll(".with-game")) section.hidden = false;
  [shownPlay, wasWaiting] = [play, status.waiting];
  drawPlay();
}

function currentTrouble() {
  const { status } = link;
  if (link.trouble || watcher.trouble || !status) return link.trouble?.message ?? watcher.trouble;
  if (status.waiting) return null;
  if (status.camera === "stopped" && !watcher.track) return STOPPED;
  return status.outlook === "lost" || (status.outlook === "mismatch" && !link.play.looks_over) ? status.remark : null;
}

function showCamera() {
  const [{ status }, { track, cameras }, trouble] = [link, watcher, currentTrouble()];
  const isWatched = Boolean(track) || status?.camera === "live";
  if (trouble && !shownTrouble && link.play && status.camera !== "none") sound.play("trouble");
  shownTrouble = trouble;
  if (photoNews?.holds?.() === false) photoNews = photoNews.after;
  const news = (!isWatched && photoNews) || (trouble && { message: trouble, tone: "warn" });
  showChanged(byId("news"), news, () => news &&
    html("div", { class: `news beside ${news.tone ?? ""}` }, html("p", {}, news.message), news.action && button(...news.action)));
  showChanged(byId("outlook"), [isWatched, status?.remark], () => (isWatched ? [!track && "Another device is the camera. ", status?.remark] : IDLE));
  byId("outline").setAttribute("points", status?.outline?.join(" ") ?? "");
  byId("viewfinder").hidden = !track;
  byId("take").hidden = isWatched;
  showChanged(byId("camera-tools"), [track?.id, cameras, isWatched], () => {
    if (track) {
      return [
        cameras.length > 1 && dropdown("Camera", cameras, track.getSettings().deviceId, (chosen) => watcher.start(chosen)),
        button("Stop the camera", () => watcher.stop(), { "data-key": "camera" }),
      ];
    }
    const watch = () => (hasLiveCamera() ? watcher.start() : openSecureWay(location.pathname));
    return !isWatched && [button([icon("video"), "Watch with this camera"], watch, { "data-key": "camera" }), otherSource];
  });
}

function showSound() {
  byId("sound").setAttribute("aria-pressed", String(sound.isOn));
  showChanged(byId("voice"), sound.hasVoice, () => (sound.hasVoice
    ? tick("Say whose turn it is", sound.withTurns, (isOn) => (sound.withTurns = isOn))
    : html("p", { class: "quiet small" }, "This browser has no English voice of its own, so the referee only sounds tones.")));
}

function showAwake(isHeld) {
  const remedy = isSecureContext
    ? "Tap the page, or turn off the screen's auto-lock."
    : [html("a", { href: secureUrl() }, "Switch to HTTPS"), " and accept the browser's warning."];
  showChanged(byId("awake"), isHeld, () => !isHeld && html("p", { class: "quiet small" }, "This screen may sleep through a foul. ", remedy));
}

async function sendPhoto(photo) {
  const [stop, tell] = [new AbortController(), (news) => showCamera(photoNews = news)];
  tell({ message: "Reading the board…", action: ["Cancel", () => stop.abort()] });
  scrollTo(0, 0);
  const before = link.status?.edition;
  try {
    const { events, outlook, remark } = await link.sendPhoto(await shrunk(photo), stop.signal);
    const [{ edition, waiting }, isFine] = [link.status, outlook === "watching"];
    const holds = () => link.status.edition === edition && link.status.waiting === waiting && !link.trouble;
    tell(events.length || edition !== before ? null : { message: isFine ? "Nothing has changed." : remark, tone: isFine ? "" : "warn", holds });
  } catch (error) {
    if (typeof error.code !== "string") throw error;
    if (error.code === "cancelled") return tell(null);
    // Once the table is heard again, the cause is stale. The photo is worth sending until play goes on.
    const isSamePlay = () => link.status?.edition === before;
    const news = { message: error.message, tone: "warn", action: error.mayPass && ["Send it again", () => sendPhoto(photo)], holds: isSamePlay };
    tell(link.trouble === error ? { ...news, holds: () => Boolean(link.trouble), after: { ...news, message: "That photo did not arrive." } } : news);
  }
}

link.addEventListener("change", () => {
  showPlay();
  showCamera();
});
watcher.addEventListener("change", () => {
  if (watcher.track) sound.wake();
  showCamera();
});
sound.addEventListener("change", showSound);
document.addEventListener("click", ({ target }) => (byId("sound").contains(target) ? sound.toggle() : sound.wake()));

show(byId("take"), mainSource);
acceptDropAndPaste(sendPhoto);
keepScreenAwake(showAwake);
sound.wake(); // some browsers count the tap that led here
showSound();
showCamera();
if (hasLiveCamera()) {
  watcher.resume(location.hash === "#camera");
  // So that the address can be passed to those who only watch.
  history.replaceState(null, "", location.pathname);
}
