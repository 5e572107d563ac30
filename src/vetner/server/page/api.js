// Talking to the server, and showing what goes wrong.

import { $ } from "./dom.js";
import { isEnglish, say } from "./words.js";

/** What /v1/info gave. */
export const server = {};

const running = new Map();

export function showError(message) {
  $("error").textContent = message;
  $("error").hidden = !message;
}

/** The answer, or null once the error is shown. A later request on the same `channel` takes this one's place. */
export async function ask(channel, path, body, read = (response) => response.json()) {
  running.get(channel)?.abort();
  const controller = new AbortController();
  running.set(channel, controller);
  const key = $("key").value.trim();
  const isJson = body && !(body instanceof FormData);
  showError("");
  $("busy").hidden = false;
  try {
    const response = await fetch(`v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...(isJson && { "content-type": "application/json" }) },
      body: isJson ? JSON.stringify(body) : body,
      signal: controller.signal,
    });
    if (response.ok) return await read(response);
    if (response.status === 401) {
      $("key-form").hidden = false;
      showError(key && say(401));
    } else {
      const { detail } = await response.json().catch(() => ({ detail: response.status }));
      showError(`${say(response.status)} ${detail}`);
    }
  } catch {
    if (!controller.signal.aborted) showError(say("unreachable"));
  } finally {
    if (!controller.signal.aborted) running.delete(channel);
    $("busy").hidden = !running.size;
  }
  return null;
}

const label = (name) => server.labels.find((label) => label.name === name) ?? { chinese: name, colour: 8 };

export const colour = (name) => `l${label(name).colour}`;
export const labelName = (name) => (isEnglish() ? name.replaceAll("_", " ") : label(name).chinese);
export const relationName = (name) => (isEnglish() ? name.replaceAll("_", " ") : server.relations[name]);
