// Reads a side aloud: by the server's voice, or else by one on this device.
import { UNREACHABLE } from "../notice.js";

export class Voice {
  constructor(button, say) {
    this.button = button;
    this.say = say;
  }

  get speaking() {
    return Boolean(this.run);
  }

  stop() {
    this.run?.abort();
    this.run = null;
    this.button.ariaPressed = "false";
  }

  async speak(cardId, side) {
    const run = (this.run = new AbortController());
    const { signal } = run;
    this.button.ariaPressed = "true";
    try {
      const address = `/cards/${cardId}/speech/${side}/`;
      const { passages, language } = await (await fetch(address, { signal })).json();
      for (const [index, { words }] of passages.entries()) {
        const reply = await fetch(`${address}${index}.wav`, { signal });
        if (reply.ok) await play(await reply.blob(), signal);
        else if (!(await speakOnDevice(words, language, signal))) return this.say(await reply.text());
        signal.throwIfAborted();
      }
    } catch {
      if (!signal.aborted) this.say(UNREACHABLE);
    } finally {
      if (this.run === run) this.stop();
    }
  }
}

function play(blob, signal) {
  const audio = new Audio(URL.createObjectURL(blob));
  return new Promise((resolve, reject) => {
    audio.onended = audio.onpause = resolve;
    signal.addEventListener("abort", () => audio.pause());
    audio.play().catch(reject);
  }).finally(() => URL.revokeObjectURL(audio.src));
}

/** Remote voices would send the card's text away, so only local ones count. */
function speakOnDevice(words, language, signal) {
  const voice = speechSynthesis.getVoices().find((each) => each.localService && each.lang.startsWith(language.slice(0, 2)));
  if (!voice) return false;
  return new Promise((resolve) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(words), { voice, onend: resolve, onerror: resolve });
    signal.addEventListener("abort", () => speechSynthesis.cancel());
    speechSynthesis.speak(utterance);
  });
}
