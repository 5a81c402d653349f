import { api } from "../api.js";
import { hasLiveCamera, secureUrl } from "../camera.js";
import { button, byId, dropdown, html, icon, show, showChanged } from "../dom.js";
import { followGame } from "../live/play.js";
import { Sound, keepScreenAwake } from "../live/signals.js";
import { TableLink } from "../live/table.js";
import { Watcher } from "../live/watcher.js";
import { notice, reporting, toast } from "../messages.js";
import { acceptDropAndPaste, photoButtons } from "../photo-sources.js";
import { loadView } from "../views/index.js";

const STOPPED = "The table's camera has stopped sending pictures. Moves are caught up when it is back.";
const IDLE = "No camera is watching. Start one, or take a photo after each move.";

const { games } = await api("GET", "/rules");
const views = Object.fromEntries(await Promise.all(
  Object.values(games).map(async (rules) => [rules.name, (await loadView(rules.name)).createView(rules)])));
const { id } = byId("table").dataset;
const link = new TableLink(id);
const watcher = new Watcher(byId("video"), link, id);
const sound = new Sound();
let [shownPlay, drawPlay, shownTrouble] = [null, null, null];

function signalNews(before, now) {
  const open = ({ alerts, log }) => alerts.map((place) => JSON.stringify(log[place]));
  if (open(now).some((alert) => !open(before).includes(alert))) {
    sound.play("foul");
    scrollTo(0, 0);
  } else if (now.turn.finished && !before.turn.finished) sound.play("end");
  else if (now.log.length > before.log.length) sound.play("move");
}

function showPlay() {
  const { play } = link;
  if (play === shownPlay) return;
  const isSameGame = play && play.game.id === shownPlay?.game.id;
  if (isSameGame) signalNews(shownPlay, play);
  else for (const section of document.querySelectorAll(".with-game")) section.hidden = !play;
  if (play && !isSameGame) drawPlay = followGame(link, games[play.game.game], views[play.game.game]);
  shownPlay = play;
  if (play) drawPlay();
  else location.reload(); // the game was deleted
}

function currentTrouble() {
  const { status, play } = link;
  if (link.trouble || watcher.trouble || !status) return link.trouble?.message ?? watcher.trouble;
  if (play?.turn.finished || play?.game.options.stopped) return null;
  if (status.camera === "stopped" && !watcher.track) return STOPPED;
  return ["lost", "mismatch"].includes(status.outlook) ? status.remark : null;
}

function showCamera() {
  const [{ status }, { track, cameras }, trouble] = [link, watcher, currentTrouble()];
  if (trouble && !shownTrouble && link.play && status.camera !== "none") sound.play("trouble");
  shownTrouble = trouble;
  showChanged(byId("trouble"), trouble, () => trouble && notice("warn", "The referee cannot see", html("p", {}, trouble)));
  const isWatched = track || status?.camera === "live";
  showChanged(byId("outlook"), [Boolean(isWatched), status?.remark], () =>
    isWatched ? [!track && "Another device is the camera. ", status?.remark] : IDLE);
  byId("outline").setAttribute("points", status?.outline?.join(" ") ?? "");
  byId("viewfinder").hidden = !track;
  byId("photo-sources").hidden = Boolean(isWatched);
  showChanged(byId("camera-tools"), [track?.id, cameras, Boolean(isWatched)], () => {
    if (track) {
      return [
        cameras.length > 1 && dropdown("Camera", cameras, track.getSettings().deviceId, (chosen) => watcher.start(chosen)),
        button("Stop the camera", () => watcher.stop(), { "data-key": "camera" }),
      ];
    }
    if (isWatched) return null;
    return hasLiveCamera()
      ? button([icon("video"), "Watch with this camera"], () => watcher.start(), { class: "primary", "data-key": "camera" })
      : html("p", { class: "small" }, "For the live camera, ", html("a", { href: secureUrl() }, "switch to HTTPS"), " and accept the browser's warning.");
  });
}

function showSound() {
  byId("sound").setAttribute("aria-pressed", String(sound.isOn));
  show(byId("sound").querySelector("span"), sound.isOn ? "Sound is on" : "Sound is off");
}

const sendPhoto = reporting(async (photo) => {
  toast("Reading the board…");
  const { events, outlook, remark } = await link.sendPhoto(photo);
  toast(outlook !== "watching" ? remark : events.length ? events.at(-1).message : "Nothing has changed.");
  scrollTo(0, 0);
});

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
show(byId("photo-sources"), photoButtons(sendPhoto));
acceptDropAndPaste(sendPhoto);
keepScreenAwake();
showSound();
showCamera();
if (hasLiveCamera()) {
  watcher.resume(location.hash === "#camera");
  // So that the address can be passed to those who only watch.
  history.replaceState(null, "", location.pathname);
}
