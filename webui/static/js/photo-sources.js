// The ways a photo comes in: a phone's camera, a webcam, a file, a drop or a paste.

import { grabFrame, hasLiveCamera, listCameras, secureUrl, startCamera, stopCamera } from "./camera.js";
import { button, byId, dropdown, html, icon, openDialog, show } from "./dom.js";
import { notice } from "./messages.js";
import { justTaken } from "./uploads.js";

const isHandheld = () => matchMedia("(pointer: coarse)").matches;
// When a page opens an iPhone's camera it films at 480x360, so there the Camera app must do it.
export const canFilm = () => isHandheld() && !CSS.supports("-webkit-touch-callout", "none");

const CAMERA_WAS_OPEN = "camera-was-open";
const RELOADED = "The phone closed this page while its camera was open. Take the photo in the camera app, then choose it here.";

function fileButton(label, attributes, inputAttributes, onFiles) {
  const forget = () => sessionStorage.removeItem(CAMERA_WAS_OPEN);
  const input = html("input", {
    type: "file", hidden: true, ...inputAttributes, oncancel: forget,
    onchange() {
      const files = [...input.files];
      input.value = "";
      forget();
      if (inputAttributes.capture) files.forEach((file) => justTaken.add(file));
      if (files.length) onFiles(...files);
    },
  });
  function open() {
    if (inputAttributes.capture) sessionStorage.setItem(CAMERA_WAS_OPEN, "yes");
    input.click();
  }
  addEventListener("pagehide", forget);
  return [button(label, open, attributes), input];
}

// Android ends a page in the background when its camera app needs the memory.
if (sessionStorage.getItem(CAMERA_WAS_OPEN)) show(byId("page-trouble"), notice("warn", null, RELOADED));
sessionStorage.removeItem(CAMERA_WAS_OPEN);

async function openWebcam(onPhoto) {
  const video = html("video", { "aria-label": "What the camera sees" });
  const extras = html("div");
  const shutter = button([icon("camera"), "Take the photo"], async () => {
    const frame = await grabFrame(video);
    dialog.close();
    justTaken.add(frame);
    onPhoto(frame);
  }, { class: "primary large", disabled: true });
  const dialog = openDialog("Get the whole board in the picture", video, extras, shutter);
  dialog.addEventListener("close", () => stopCamera(video));

  async function start(deviceId) {
    shutter.disabled = true;
    let trouble = null;
    try {
      deviceId = (await startCamera(video, { deviceId })).getSettings().deviceId;
    } catch (error) {
      trouble = html("div", { role: "alert" }, notice("bad", null, error.message));
    }
    if (!dialog.open) return stopCamera(video);
    const cameras = await listCameras();
    show(extras, trouble, cameras.length > 1 && dropdown("Camera", cameras, deviceId, start));
    video.hidden = shutter.disabled = Boolean(trouble);
    shutter.focus();
  }
  await start();
}

/** A phone's own camera, or else a file. */
export const cameraButton = (label, onPhoto, attributes = {}) =>
  fileButton([icon("camera"), label], attributes, { accept: "image/*", name: "image", capture: isHandheld() && "environment" }, onPhoto);

export const filmButton = (onFilm, attributes = {}) =>
  fileButton([icon("video"), canFilm() ? "Film round the box" : "Choose a film"], attributes,
    { accept: "video/*", name: "video", capture: canFilm() && "environment" }, onFilm);

/**
 * Two buttons that call `onPhoto(...files)`. A phone needs both: with `capture` it offers only its
 * camera, and without it, on Android, only its gallery.
 */
export function photoButtons(onPhoto, { choose = "Choose a photo", large = false, multiple = false, films = false } = {}) {
  const first = large ? { class: "primary large" } : {};
  const accept = `image/*,${films ? "video/*," : ""}.heic,.heif,.avif`;
  const chooser = (look) => fileButton([icon("picture"), choose], look, { accept, name: "photo", multiple }, onPhoto);
  if (isHandheld()) return [cameraButton("Take a photo", onPhoto, first), chooser({})];
  const webcam = hasLiveCamera()
    ? button([icon("camera"), "Use the webcam"], () => openWebcam(onPhoto))
    : html("p", { class: "quiet small" },
      "For the webcam, ", html("a", { href: secureUrl() }, "switch to HTTPS"), " and accept the browser's warning.");
  return [chooser(first), webcam];
}

/** Take files dropped or pasted anywhere on the page. */
export function acceptDropAndPaste(onPhoto) {
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  const take = (event, transfer) => {
    highlight(false);
    if (!transfer?.files.length) return;
    event.preventDefault();
    onPhoto(...transfer.files);
  };
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
}
