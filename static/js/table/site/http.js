// Requests to the site. Each rejects if no proper answer comes in time.

export const TIMEOUT = 8000;

export async function request(path, { timeout = TIMEOUT, ...options } = {}) {
  const headers = { "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
  const response = await fetch(path, {
    ...options,
    headers: { ...headers, ...options.headers },
    redirect: "error",
    signal: AbortSignal.timeout(Math.round(timeout)),
  });
  if (response.status >= 502) throw new Error(`${path}: ${response.status}`);
  return response;
}

export async function getText(path) {
  const response = await request(path);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.text();
}

/** Resolves to the API's answer, which may be a refusal. */
export async function callApi(path, body, timeout = TIMEOUT, keepalive = false) {
  const headers = { "Content-Type": "application/json" };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  return (await request(path, { ...options, timeout, keepalive })).json();
}
