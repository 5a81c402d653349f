import { api } from "../api.js";
import { hasLiveCamera, secureUrl } from "../camera.js";
import { button, byId, dropdown, html, icon, show, showChanged } from "../dom.js";
import { followGame } from "../live/play.js";
import { Sound, keepScreenAwake } from "../live/signals.js";
import { TableLink } from "../live/table.js";
import { Watcher } from "../live/watcher.js";
import { loading } from "../messages.js";
import { acceptDropAndPaste, photoButtons } from "../photo-sources.js";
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
let [shownPlay, drawPlay, shownTrouble, wasWaiting] = [null, null, null, null];
/** About the last photo sent from here: {message, tone, action}, or null. */
let photoNews = null;

function signalNews(before, now) {
  const open = ({ alerts, log }) => alerts.map((place) => JSON.stringify(log[place]));
  if (open(now).some((alert) => !open(before).includes(alert))) {
    sound.play("foul");
    scrollTo(0, 0);
  } else if (now.turn.finished && !before.turn.finished) sound.play("end");
  else if (now.log.length > before.log.length) sound.play("move");
}

function showPlay() {
  const { play, status } = link;
  if (play === shownPlay && (!play || status.waiting === wasWaiting)) return;
  if (!play) return location.reload(); // the game was deleted
  if (play.game.id === shownPlay?.game.id) signalNews(shownPlay, play);
  else drawPlay = followGame(link, games, views[play.game.game]);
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
  return ["lost", "mismatch"].includes(status.outlook) ? status.remark : null;
}

function showCamera() {
  const [{ status }, { track, cameras }, trouble] = [link, watcher, currentTrouble()];
  const isWatched = Boolean(track) || status?.camera === "live";
  if (trouble && !shownTrouble && link.play && status.camera !== "none") sound.play("trouble");
  shownTrouble = trouble;
  const news = (!isWatched && photoNews) || (trouble && { message: trouble, tone: "warn" });
  showChanged(byId("news"), news, () => news &&
    html("div", { class: `news beside ${news.tone ?? ""}` }, html("p", {}, news.message), news.action && button(...news.action)));
  showChanged(byId("outlook"), [isWatched, status?.remark], () => (isWatched ? [!track && "Another device is the camera. ", status?.remark] : IDLE));
  byId("outline").setAttribute("points", status?.outline?.join(" ") ?? "");
  byId("viewfinder").hidden = !track;
  byId("photo-sources").hidden = isWatched;
  showChanged(byId("camera-tools"), [track?.id, cameras, isWatched], () => {
    if (track) {
      return [
        cameras.length > 1 && dropdown("Camera", cameras, track.getSettings().deviceId, (chosen) => watcher.start(chosen)),
        button("Stop the camera", () => watcher.stop(), { "data-key": "camera" }),
      ];
    }
    return !isWatched && hasLiveCamera() && button([icon("video"), "Watch with this camera"], () => watcher.start(), { "data-key": "camera" });
  });
}

function showSound() {
  byId("sound").setAttribute("aria-pressed", String(sound.isOn));
  show(byId("sound").querySelector("span"), sound.isOn ? "Sound on" : "Sound off");
}

function showAwake(isHeld) {
  const remedy = isSecureContext
    ? "Tap the page, or turn off the screen's auto-lock."
    : [html("a", { href: secureUrl() }, "Switch to HTTPS"), " and accept the browser's warning. The live camera needs that too."];
  showChanged(byId("awake"), isHeld, () => !isHeld && html("p", { class: "quiet small" }, "This screen may sleep through a foul. ", remedy));
}

async function sendPhoto(photo) {
  const [stop, tell] = [new AbortController(), (news) => showCamera(photoNews = news)];
  tell({ message: "Reading the board…", action: ["Cancel", () => stop.abort()] });
  scrollTo(0, 0);
  try {
    const { events, outlook, remark } = await link.sendPhoto(photo, stop.signal);
    tell(events.length ? null : { message: outlook === "watching" ? "Nothing has changed." : remark, tone: outlook === "watching" ? "" : "warn" });
  } catch (error) {
    if (typeof error.code !== "string") throw error;
    tell({ message: error.message, tone: "warn", action: error.mayPass && ["Send it again", () => sendPhoto(photo)] });
  }
}

link.addEventListener("change", () => {
  if (link.play !== shownPlay && !photoNews?.action) photoNews = null;
  showPlay();
  showCamera();
});
watcher.addEventListener("change", () => {
  if (watcher.track) sound.wake();
  showCamera();
});
sound.addEventListener("change", showSound);
document.addEventListener("click", ({ target }) => (byId("sound").contains(target) ? sound.toggle() : sound.wake()));

show(byId("photo-sources"), photoButtons(sendPhoto).filter((each) => each.tagName !== "P"));
acceptDropAndPaste(sendPhoto);
keepScreenAwake(showAwake);
showSound();
showCamera();
if (hasLiveCamera()) {
  watcher.resume(location.hash === "#camera");
  // So that the address can be passed to those who only watch.
  history.replaceState(null, "", location.pathname);
}
