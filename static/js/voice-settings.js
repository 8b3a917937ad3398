// The voice settings: this device's own voices, and a sample of the choices before they are saved.
import { el, parts } from "./dom.js";
import { chooseOnDevice, chosenOnDevice, deviceVoices } from "./study/sound.js";
import { Voice } from "./study/voice.js";

const ENGLISH = "The probability of H given X equals the probability of X given H, times the prior, divided by the evidence.";
// Any voice reads these in its own language.
const NUMBERS = "1, 2, 3. 10, 20, 30. 1999.";

const form = document.querySelector("#voice");
const ui = parts(form);
const languages = JSON.parse(document.querySelector("#languages").textContent);
const voice = new Voice(ui.sample, (message) => (ui.notice.textContent = message));

function listDeviceVoices() {
  const chosen = ui.device.disabled ? chosenOnDevice() : ui.device.value;
  const found = deviceVoices().map(({ voiceURI, name, lang }) => el("option", { value: voiceURI, selected: voiceURI === chosen }, `${name} (${lang})`));
  ui.device.replaceChildren(el("option", { value: "" }, found.length ? "Only if the other fails" : "None found"), ...found);
  ui.device.disabled = !found.length;
}

function showSpeed() {
  ui.speed.textContent = `${Number(form.elements.speed.value).toFixed(1)}×`;
}

function sample() {
  const [id, speed, onDevice] = [form.elements.voice.value, Number(form.elements.speed.value), ui.device.value];
  const language = deviceVoices().find(({ voiceURI }) => voiceURI === onDevice)?.lang || languages[id] || "en";
  const words = /^en\b/.test(language) ? ENGLISH : NUMBERS;
  ui.notice.textContent = "";
  voice.read({ recordings: [], passages: [{ words, language, voice: id, speed }], speed }, { onDevice });
}

ui.sample.addEventListener("click", () => (voice.speaking ? voice.stop() : sample()));
form.addEventListener("input", showSpeed);
form.addEventListener("change", () => voice.speaking && sample());
form.addEventListener("submit", () => chooseOnDevice(ui.device.value));
globalThis.speechSynthesis?.addEventListener("voiceschanged", listDeviceVoices);
listDeviceVoices();
showSpeed();
