// The one door to /api/v1.

const BUSY_TRIES = 30;

export const isHost = document.body.dataset.role === "host";
export const apiUrl = (path) => `/api/v1${path}`;
export const photoUrl = (photo) => apiUrl(`/photos/${photo.id}.jpg`);

/** `code` is the API's, or "offline". `body` is the whole JSON answer. */
export class ApiError extends Error {
  constructor(code, message, status = 0, body = {}) {
    super(message);
    this.code = code;
    this.status = status;
    this.body = body;
  }
}

/** Send `body` (FormData, or anything else as JSON). Resolves to null when there is no content. */
export async function api(method, path, body, headers = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  let response, text;
  try {
    response = await fetch(apiUrl(path), {
      method,
      body: isJson ? JSON.stringify(body) : body,
      headers: isJson ? { ...headers, "Content-Type": "application/json" } : headers,
    });
    text = await response.text();
  } catch {
    throw new ApiError("offline", "Cannot reach blocksight. Check the Wi-Fi, and that it is still running.");
  }
  const answer = response.headers.get("Content-Type")?.includes("json") && text ? JSON.parse(text) : null;
  if (response.ok || response.status === 304) return answer;
  const error = answer?.error ?? { code: "server-error", message: `The server answered ${response.status}.` };
  throw new ApiError(error.code, error.message, response.status, answer ?? {});
}

/** Post a file with text `fields`. While the queue is full it calls `onBusy`, waits and retries. */
export async function upload(path, field, file, { fields = {}, onBusy = () => {} } = {}) {
  // Browsers often lose the server's refusal of a large upload, so ask here first.
  const limit = Number(document.body.dataset.maxFileBytes);
  if (file.size > limit) {
    throw new ApiError("too-large", `This file is over ${limit >> 20} MB. Choose a smaller one.`);
  }
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append(field, file, file.name ?? "camera.jpg");
  for (let tries = 1; ; tries++) {
    try {
      return await api("POST", path, form);
    } catch (error) {
      if (error.code !== "busy" || tries === BUSY_TRIES) throw error;
      onBusy();
      // At random, so that the waiting phones do not all come back together.
      await new Promise((resolve) => setTimeout(resolve, 1500 + 1500 * Math.random()));
    }
  }
}
