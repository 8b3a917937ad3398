import { csrfHeader } from "../dom.js";
import { UNREACHABLE } from "../notice.js";

/** Resolves to the reply, or rejects with a message for the learner and the `status`, if there was one. */
export async function post(address, fields) {
  const reply = await fetch(address, { method: "POST", headers: csrfHeader(), body: new URLSearchParams(fields) }).catch(() => null);
  if (reply?.ok && !reply.redirected) return reply;
  const explained = reply?.headers.get("Content-Type")?.startsWith("text/plain");
  throw Object.assign(new Error(explained ? await reply.text() : UNREACHABLE), { status: reply?.status });
}

/** An Enter that is meant for us. Safari marks the one that ends a composition with 229 alone. */
export const plainEnter = (event) => event.key === "Enter" && !event.isComposing && event.keyCode !== 229 && !event.shiftKey && !event.altKey;
