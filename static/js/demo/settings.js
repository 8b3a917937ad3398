// The scene's controls. htmx sends one request at a time and then the newest values, so replies never cross.
import { csrfHeader } from "../dom.js";
import { UNREACHABLE } from "../notice.js";

const LONGEST_URL = 3500;

export class Settings {
  constructor(form, keepsUrl) {
    this.form = form;
    this.keepsUrl = keepsUrl;
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", (event) => this.changed(event.target));
    form.addEventListener("click", ({ target }) => {
      const { seed, empties } = target.closest("button")?.dataset ?? {};
      if (seed) this.write(seed, (Number(form.elements[seed].value) + 1) % 10000 || 0);
      if (empties) this.write(empties, "");
    });
    form.addEventListener("htmx:configRequest", ({ detail }) => {
      const query = new URLSearchParams(this.next ?? this.query());
      if (this.next !== undefined) query.set("whole", "1");
      this.next = undefined;
      this.behind = false;
      for (const name of new Set(detail.formData.keys())) detail.formData.delete(name);
      for (const [name, value] of query) detail.formData.append(name, value);
    });
    // A reply must not put back a control that has moved on since.
    form.addEventListener("htmx:oobBeforeSwap", (event) => (event.detail.shouldSwap = !this.behind));
    if (keepsUrl && history.state?.query) this.load(history.state.query);
  }

  /** The values that differ from their defaults. */
  query() {
    const query = new URLSearchParams();
    for (const input of this.form.elements) {
      const unchecked = ["radio", "checkbox"].includes(input.type) && !input.checked;
      if (input.name && !unchecked && input.value !== input.dataset.default) query.append(input.name, input.value);
    }
    return query;
  }

  send() {
    this.behind = true;
    htmx.trigger(this.form, "run");
  }

  /** Replaces every control's value. */
  load(query) {
    this.next = query;
    this.send();
  }

  write(name, value) {
    const input = this.form.elements[name];
    input.value = value;
    this.changed(input, true);
  }

  changed(input, written = false) {
    if (input.type === "file") return this.upload(input);
    const control = input.closest(".control");
    control.querySelector("output")?.replaceChildren(input.value);
    const named = (name) => this.form.elements[name];
    if (input.name.endsWith(".set")) {
      const query = this.query();
      const dropped = [control.dataset.name, ...control.dataset.clears.split(" ")];
      for (const key of new Set(query.keys())) if (key !== input.name && dropped.includes(key.split(".")[0])) query.delete(key);
      return this.load(query);
    }
    // Dragging a point leaves the rest of the scene as it is.
    const cleared = written && input.type === "textarea" ? [] : control.dataset.clears.split(" ").filter(Boolean);
    for (const field of cleared.map(named)) {
      field.value = (field.dataset ?? field[0].dataset).default;
      field.closest?.(".control").querySelector("output")?.replaceChildren(field.value);
    }
    clearTimeout(this.pause);
    const typed = !written && input.matches("textarea, [type=text], [type=number]");
    if (typed) this.pause = setTimeout(() => this.send(), 300);
    else this.send();
  }

  async upload(input) {
    const control = input.closest(".control");
    const body = new FormData();
    body.set("file", input.files[0]);
    input.value = "";
    const reply = await fetch(this.form.dataset.upload, { method: "POST", body, headers: csrfHeader() }).catch(() => null);
    const text = (await reply?.text()) ?? UNREACHABLE;
    if (!reply?.ok) return (control.querySelector(".error").textContent = text);
    const area = control.querySelector("textarea");
    area.value = text;
    this.changed(area);
  }

  /** State lives in the URL. What is too long for one rides on the history entry, and so survives a reload. */
  remember(address, step) {
    const url = new URL(address, location);
    const query = this.query();
    const fits = query.toString().length < LONGEST_URL;
    if (fits) for (const [name, value] of query) url.searchParams.append(name, value);
    if (step) url.searchParams.set("step", step);
    if (this.keepsUrl) history.replaceState(fits ? null : { query: query.toString() }, "", url);
    return url;
  }
}
