// The two ways to make a sound: an audio element, and the voices of this device.

const DEVICE_VOICE = "studyapp.voice";
// One element for every clip: once a tap has started it, phones let it play on.
const player = new Audio();
let unlocked = false;

/** Phones allow sound only from an element that was touched during a tap, before any waiting. */
export function unlock() {
  if (!unlocked) player.load();
  unlocked = true;
}

/** Loads the sound that is likely to be next, so that playing it has nothing left to do. */
export function cue(url) {
  if (player.paused && !cued(url)) player.src = url;
}

const cued = (url) => player.src === url && player.currentTime === 0 && !player.error;

/** Resolves at the end. Rejects if the sound can't be played, or is paused from outside, as by a headset. */
export function play(url, signal) {
  signal.throwIfAborted();
  const over = new AbortController();
  return new Promise((resolve, reject) => {
    const on = (target, name, listener) => target.addEventListener(name, listener, { signal: over.signal });
    on(signal, "abort", () => {
      player.pause();
      reject(signal.reason);
    });
    on(player, "ended", resolve);
    on(player, "error", () => reject(new DOMException("", "NotSupportedError")));
    on(player, "pause", () => player.paused && !player.ended && !player.error && reject(new DOMException("", "AbortError")));
    if (!cued(url)) player.src = url;
    player.play().catch(reject);
  }).finally(() => over.abort());
}

/** Remote voices would send the card's text away, so only local ones count. */
export const deviceVoices = () => (globalThis.speechSynthesis?.getVoices() ?? []).filter((voice) => voice.localService);
// Browsers start to load their voices when first asked.
deviceVoices();

/** The choice belongs to the browser, as each device has other voices. */
export const chosenOnDevice = () => localStorage.getItem(DEVICE_VOICE) ?? "";
export const chooseOnDevice = (uri) => localStorage.setItem(DEVICE_VOICE, uri);

export function deviceVoice(language, preferred) {
  const tag = (text) => text.toLowerCase().replaceAll("_", "-");
  const fitting = deviceVoices().filter((voice) => tag(voice.lang).split("-")[0] === tag(language).split("-")[0]);
  const tests = [(voice) => voice.voiceURI === preferred, (voice) => tag(voice.lang) === tag(language), (voice) => voice.default];
  return tests.map((test) => fitting.find(test)).find(Boolean) ?? fitting[0];
}

/** Resolves to whether the voice managed. */
export function speakOnDevice(words, voice, rate, signal) {
  signal.throwIfAborted();
  const cancel = () => speechSynthesis.cancel();
  return new Promise((resolve, reject) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang, rate });
    utterance.onend = utterance.onerror = ({ type }) => (signal.aborted ? reject(signal.reason) : resolve(type === "end"));
    signal.addEventListener("abort", cancel);
    speechSynthesis.speak(utterance);
  }).finally(() => signal.removeEventListener("abort", cancel));
}
