// Grades wait here, in the browser's storage, until the server says that it has them.
// Each is its own entry, so that two tabs can't overwrite each other's.
import { csrfHeader, plural } from "./dom.js";
import { report } from "./notice.js";

const learner = document.querySelector("meta[name=learner]").content;
const PREFIX = `studyapp.outbox.${learner}.`;
const PATIENCE = 2000;

const randomId = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

class Outbox {
  /** A review sets this: `held()` lists the cards that it has, and `receive(reply)` takes the next ones. */
  reader = null;
  failures = 0;

  pending() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean).sort((a, b) => a.order - b.order);
  }

  add(fields) {
    const order = (this.pending().at(-1)?.order ?? 0) + 1;
    const item = { ...fields, id: randomId(), at: Date.now(), order };
    localStorage.setItem(PREFIX + item.id, JSON.stringify(item));
    this.send();
    return item;
  }

  async send() {
    this.again = true;
    if (this.busy) return;
    this.busy = true;
    clearTimeout(this.retry);
    while (this.again) {
      const slow = setTimeout(() => this.say("The connection is slow."), PATIENCE);
      this.again = false;
      const trouble = await this.post().catch(() => "studyapp can’t be reached.");
      clearTimeout(slow);
      this.say(trouble);
      this.failures = trouble ? this.failures + 1 : 0;
      if (trouble) {
        this.retry = setTimeout(() => this.send(), Math.min(500 * 2 ** this.failures, 5000));
        break;
      }
      this.again ||= this.pending().length > 0;
    }
    this.busy = false;
  }

  async post() {
    const items = this.pending().slice(0, 50).map((item) => ({ ...item, age: Date.now() - item.at }));
    const reader = this.reader;
    const response = await fetch(`/study/sync/${reader ? location.search : ""}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...csrfHeader() },
      body: JSON.stringify({ learner, items, held: reader?.held() }),
      signal: AbortSignal.timeout(30000),
      keepalive: true,
    });
    if (!response.ok) {
      const explained = response.headers.get("Content-Type")?.startsWith("text/plain");
      return explained ? response.text() : `The server answered with error ${response.status}.`;
    }
    const reply = await response.json();
    for (const [id, refusal] of Object.entries(reply.answers)) {
      localStorage.removeItem(PREFIX + id);
      if (refusal) report(refusal);
    }
    if (reply.queue) reader.receive(reply);
    return "";
  }

  say(trouble) {
    const waiting = this.pending().length;
    const banner = document.querySelector("#unsent");
    banner.hidden = !trouble || !waiting;
    banner.textContent = `${plural(waiting, "answer")} not saved yet, but kept in this browser. ${trouble}`;
  }
}

export const outbox = new Outbox();
addEventListener("online", () => outbox.pending().length && outbox.send());
