// The live camera. Browsers offer it only on localhost and over HTTPS.

const JPEG_QUALITY = 0.92;
const TROUBLE = {
  NotAllowedError: "The browser is not allowed to use the camera. Allow it for this page and try again.",
  NotFoundError: "No camera was found. Plug one in, or choose a photo.",
  NotReadableError: "The camera is in use by another program. Close that and try again.",
};

export const hasLiveCamera = () => Boolean(navigator.mediaDevices?.getUserMedia);

/** A page, by default this one, over HTTPS, which `--lan` serves on the same port. */
export const secureUrl = (path = "") => new URL(path, location.href).href.replace(/^http:/, "https:");

/** Show a camera in `video`: the one with `deviceId`, or else a rear one. Throws a readable error. */
export async function startCamera(video, { deviceId, width = 3840 } = {}) {
  stopCamera(video);
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  try {
    video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...which, width: { ideal: width } } });
    video.muted = video.playsInline = true;
    await video.play();
  } catch (error) {
    // Samsung Internet gives its cameras new ids on every load.
    if (deviceId && ["OverconstrainedError", "NotFoundError"].includes(error.name)) return startCamera(video, { width });
    stopCamera(video);
    throw new Error(TROUBLE[error.name] ?? `The camera did not start (${error.name}).`, { cause: error });
  }
  return video.srcObject.getVideoTracks()[0];
}

export function stopCamera(video) {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
}

/** [[deviceId, label], ...]. Browsers name the cameras only once one has been started. */
export async function listCameras() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices
    .filter((device) => device.kind === "videoinput")
    .map((device, index) => [device.deviceId, device.label || `Camera ${index + 1}`]);
}

// iOS caps the memory of all canvases together, and frees old ones late.
const canvas = document.createElement("canvas");

/** The current frame as a JPEG blob. */
export function grabFrame(video, quality = JPEG_QUALITY) {
  if (canvas.width !== video.videoWidth || canvas.height !== video.videoHeight) {
    Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
  }
  canvas.getContext("2d").drawImage(video, 0, 0);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
}
