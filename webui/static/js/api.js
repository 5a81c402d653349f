// The one door to /api/v1.

const BUSY_TRIES = 30;
// With nothing sent or heard for so long, a request is given up.
const QUICK_SECONDS = 10;
export const SLOW_SECONDS = 90;
const UNREACHABLE = "Cannot reach blocksight. Check the Wi-Fi, and that it is still running.";

export const isHost = document.body.dataset.role === "host";
export const MAX_FILE_BYTES = Number(document.body.dataset.maxFileBytes);
export const apiUrl = (path) => `/api/v1${path}`;
export const photoUrl = (photo) => photo.url ?? apiUrl(`/photos/${photo.id}.jpg`);
export const thumbnailUrl = (id) => apiUrl(`/photos/${id}/thumbnail.jpg`);

/** `code` is the API's, or "offline" or "cancelled". `body` is the whole JSON answer. */
export class ApiError extends Error {
  constructor(code, message, status = 0, body = {}) {
    super(message);
    this.code = code;
    this.status = status;
    this.body = body;
  }

  /** Whether the same request might do better later. */
  get mayPass() { return this.status === 0 || [408, 429].includes(this.status) || this.status >= 500; }
}

/** `fetch` cannot tell a slow upload from a dead one; this reports its progress. */
function send(method, path, body, { headers = {}, signal, seconds = QUICK_SECONDS, onProgress }) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    let timer;
    function fail(code, message) {
      reject(new ApiError(code, message));
      request.abort();
    }
    function wait() {
      clearTimeout(timer);
      timer = setTimeout(() => fail("offline", UNREACHABLE), 1000 * seconds);
    }
    const cancel = () => fail("cancelled", "Cancelled.");
    if (signal?.aborted) return cancel();
    signal?.addEventListener("abort", cancel);
    request.upload.onprogress = ({ loaded, total }) => wait(onProgress?.(loaded / total));
    request.onprogress = wait;
    request.onload = () => resolve(request);
    request.onerror = () => fail("offline", UNREACHABLE);
    request.onloadend = () => clearTimeout(timer);
    request.open(method, apiUrl(path));
    for (const header of Object.entries(headers)) request.setRequestHeader(...header);
    wait();
    request.send(body);
  });
}

/**
 * Send `body` (FormData, or anything else as JSON). Resolves to null when there is no content.
 * `options` may hold `headers`, an abort `signal`, the `seconds` to wait, and `onProgress(share)`.
 */
export async function api(method, path, body, options = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = isJson ? { ...options.headers, "Content-Type": "application/json" } : options.headers;
  const response = await send(method, path, isJson ? JSON.stringify(body) : body, { ...options, headers });
  const { status, responseText } = response;
  const answer = response.getResponseHeader("Content-Type")?.includes("json") && responseText ? JSON.parse(responseText) : null;
  if (status < 400) return answer;
  const error = answer?.error ?? { code: "server-error", message: `The server answered ${status}.` };
  throw new ApiError(error.code, error.message, status, answer ?? {});
}

/** Post a file, or a list of them, with the text `fields` that are not null. While the queue is full it calls `onBusy`, waits and retries. */
export async function upload(path, field, files, { fields = {}, onBusy, ...options } = {}) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value != null) form.append(name, value);
  for (const file of [files].flat()) {
    // Browsers often lose the server's refusal of a large upload, so ask here first.
    if (field === "photo" && file.size > MAX_FILE_BYTES) {
      const remedy = file.type.startsWith("video/") ? "Film for only a few seconds." : "Choose a smaller one.";
      throw new ApiError("too-large", `This file is over ${MAX_FILE_BYTES >> 20} MB. ${remedy}`, 413);
    }
    form.append(field, file, file.name ?? "camera.jpg");
  }
  for (let tries = 1; ; tries++) {
    try {
      return await api("POST", path, form, { seconds: SLOW_SECONDS, ...options });
    } catch (error) {
      if (error.code !== "busy" || tries === BUSY_TRIES) throw error;
      onBusy?.();
      // At random, so that the waiting phones do not all come back together.
      await new Promise((resolve) => setTimeout(resolve, 1500 + 1500 * Math.random()));
    }
  }
}
