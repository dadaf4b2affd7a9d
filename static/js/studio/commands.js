// Asks the studio's server to do something.

/** Resolves to {version} or {error: {code, message}}; it never rejects, so nothing is sent twice. */
export async function sendCommand(name, body) {
  try {
    const response = await fetch(`/orders/${name}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    if (response.ok) return await response.json();
    return { error: { code: "studio", message: `The studio answered ${response.status} ${response.statusText}.` } };
  } catch {
    return { error: { code: "studio", message: "The studio is not running." } };
  }
}
