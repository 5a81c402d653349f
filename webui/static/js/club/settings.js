// The part of Settings that is about the club. The template leaves out what a role may not do.

import { api, apiUrl, upload } from "../api.js";
import { button, byId, goTo, html, openDialog, show } from "../dom.js";
import { confirming, loading, reporting, timeOf, toast, waitingFor } from "../messages.js";
import { linkWithButtons } from "./links.js";

const RESTORE_SECONDS = 600;

const megabytes = (bytes) => Math.ceil(bytes / 1e6);
const fresh = (path) => apiUrl(`${path}?${Date.now()}`);

async function showInvitation(method) {
  const { url, code, ends_at: endsAt } = await api(method, "/invitation");
  byId("qr").src = fresh("/invitation.svg");
  show(byId("code"),
    html("p", { class: "centred small" }, `Or they open ${new URL(url).host}/join and type`),
    html("p", { class: "code" }, code),
    html("p", { class: "centred small" }, html("code", { id: "join-url", class: "address" }, url)),
    html("p", { class: "quiet small" }, `It lets phones in until ${timeOf(endsAt)}. A new code shuts out every guest until they scan again, and hides the games so far from them.`),
    button("Make a new code", reporting(() => showInvitation("POST"))));
}

/** The link stays off the screen until it is asked for, as guests scan their code from this page. */
function showClub({ host_url: url, bytes, max_bytes: most }) {
  const open = () => openDialog("Your host's link", linkWithButtons(url, "Your host's link"),
    html("p", { class: "centred small" }, "Or scan it with your other device."),
    html("img", { class: "qr", src: fresh("/club/link.svg"), alt: "QR code of your host's link", width: 200, height: 200 }));
  async function renew() {
    showClub(await api("POST", "/club/link"));
    toast("Only this browser is the host now. Save the new link.");
  }
  byId("room").textContent = most ? `They take ${megabytes(bytes)} of ${megabytes(most)} MB.` : "";
  show(byId("link"), html("div", { class: "actions" },
    button("Show the link", open, { class: "primary" }),
    button("Replace it", () => confirming("Replace the link?", "The old link stops working, and your other devices are shut out until they open the new one.", "Replace it", renew))));
}

async function erase() {
  await api("DELETE", "/club");
  await goTo("/settings?erased");
}

async function restore({ target }) {
  const [file] = target.files;
  target.value = "";
  await waitingFor("Restoring…", (signal) => upload("/import", "file", file, { signal, seconds: RESTORE_SECONDS }));
  await goTo("/history");
}

byId("erase")?.append(button("Erase this club", () => confirming("Erase this club?",
  "Every game, photo and name in it goes from this server for good, and all its links end. Download a backup first if you want to keep them.",
  "Erase everything", erase), { class: "danger" }));
if (byId("restore")) {
  const chooser = html("input", { type: "file", name: "backup", hidden: true, onchange: reporting(restore) });
  show(byId("restore"), chooser, button("Bring in a backup", () => chooser.click()));
}
await loading(async () => {
  if (byId("qr")) await showInvitation("GET");
  if (byId("link")) showClub(await api("GET", "/club"));
  // The parts above it have grown since the browser went there.
  if (location.hash) byId(location.hash.slice(1))?.scrollIntoView();
});
