// The ways a photo comes in: a phone's camera, a webcam, a file, a drop or a paste.

import { grabFrame, hasLiveCamera, listCameras, secureUrl, startCamera, stopCamera } from "./camera.js";
import { button, dropdown, html, icon, openDialog, show } from "./dom.js";
import { notice } from "./messages.js";

const isHandheld = () => matchMedia("(pointer: coarse)").matches;

function fileButton(label, attributes, inputAttributes, onPhoto) {
  const input = html("input", {
    type: "file", hidden: true, ...inputAttributes,
    onchange() {
      const [file] = input.files;
      input.value = "";
      if (file) onPhoto(file);
    },
  });
  return [button(label, () => input.click(), attributes), input];
}

async function openWebcam(onPhoto) {
  const video = html("video", { "aria-label": "What the camera sees" });
  const extras = html("div");
  const shutter = button([icon("camera"), "Take the photo"], async () => {
    const frame = await grabFrame(video);
    dialog.close();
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

/**
 * Two buttons that call `onPhoto(blob)`. A phone needs both: with `capture` it offers only its
 * camera, and without it, on Android, only its gallery.
 */
export function photoButtons(onPhoto, { take = "Take a photo", choose = "Choose a photo", large = false } = {}) {
  const [first, second] = large ? [{ class: "primary large" }, { class: "large" }] : [{}, {}];
  const chooser = (look) => fileButton([icon("picture"), choose], look, { accept: "image/*,.heic,.heif,.avif", name: "photo" }, onPhoto);
  if (isHandheld()) {
    const capture = { accept: "image/*", capture: "environment" };
    return [fileButton([icon("camera"), take], first, capture, onPhoto), chooser(second)];
  }
  const webcam = hasLiveCamera()
    ? button([icon("video"), "Use the webcam"], () => openWebcam(onPhoto), second)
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
    onPhoto(transfer.files[0]);
  };
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
}
