// The endpoint answers at this page's own path, wherever a context path or a proxy has put it.
const root = location.origin + location.pathname;

const TIMEOUT_MILLIS = 15_000;

/** The application turned the request away before the endpoint saw it. */
export class Denied extends Error {}

/** No answer came from the endpoint, so the request may or may not have reached it. */
class Unanswered extends Error {}

/** A write was sent and not answered. */
export class OutcomeUnknown extends Error {}

function unanswered() {
  throw new Unanswered("The application does not answer.");
}

// A redirect leads to a sign-in page. Following one to another site would look like a network failure.
const send = (path, { headers, ...options } = {}) =>
  fetch(root + path, {
    cache: "no-store",
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MILLIS),
    headers: { Accept: "application/json", ...headers },
    ...options,
  }).catch(unanswered);

async function accepted(response) {
  const { type, status } = response;
  if (type === "opaqueredirect" || status === 401) throw new Denied("Your sign-in has ended.");
  if (status === 403) throw new Denied("Access was denied: you lack the role, or your sign-in has ended.");
  if (status >= 500) throw new Unanswered(`The application, or a proxy before it, answered with status ${status}.`);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The application answered with status ${status}.`);
}

const read = async (response) => (await accepted(response)).json().catch(unanswered);
const get = async (path) => read(await send(path));

/** How many writes have ended. A reading that overlaps one may be out of date when it arrives. */
export let writes = 0;

async function write(method, name, body) {
  const { headers: csrf } = await accepted(await send("/_/csrf"));
  const masked = csrf.get("Pools-Csrf-Token");
  const attempt = (token) =>
    send(`/${name}`, {
      method,
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json", ...(token && { [csrf.get("Pools-Csrf-Header")]: token }) },
    });
  try {
    let response = await attempt(masked);
    // Spring Security's set-up for single-page applications takes the cookie's raw token, not the masked one.
    const raw = /(?:^|; )XSRF-TOKEN=([^;]+)/.exec(document.cookie)?.[1];
    if (masked && raw && [401, 403].includes(response.status)) response = await attempt(raw);
    return await read(response);
  } catch (error) {
    throw error instanceof Unanswered ? new OutcomeUnknown(error.message) : error;
  } finally {
    writes++;
  }
}

// A pool's name has no character that a URL must escape.
export const overview = () => get("/_/overview");
export const pool = (name) => get(`/${name}`);
export const tasks = (name) => get(`/${name}/tasks`);
export const timeline = (name) => get(`/${name}/timeline`);
export const threads = (name) => get(`/${name}/threads`);
export const history = async (name) => (await get(`/${name}/history`)).history;
export const change = (name, fields) => write("POST", name, fields);
export const reset = (name) => write("DELETE", name);
