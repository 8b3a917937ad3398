// A problem's form: moving between its boxes by keyboard, and what the server made of the answers.
import { shortcut } from "../keys.js";

export class Answers {
  // Whether a hint or the demo was used, which lowers the proposed grade.
  helped = false;

  /** `onSolved` is called once the solution shows. */
  constructor(form, onSolved) {
    this.form = form;
    form.addEventListener("keydown", (event) => this.onKeyInside(event));
    form.addEventListener("htmx:configRequest", ({ detail }) => (detail.parameters.helped = this.helped ? "1" : ""));
    form.addEventListener("htmx:afterSettle", () => {
      if (!this.result) return form.querySelector("[data-again]").focus();
      onSolved();
      this.result.focus({ preventScroll: true });
      this.result.scrollIntoView();
    });
  }

  get result() {
    return this.form.querySelector(".result");
  }

  /** Markdown to read aloud: the question, or the solution once it shows. */
  get spoken() {
    return this.result ? `${this.result.textContent.trim()}\n\n${this.result.dataset.spoken}` : this.form.dataset.spoken;
  }

  get inputs() {
    return [...this.form.querySelectorAll(".answers input")];
  }

  isEmpty(input) {
    return !this.form.elements[input.name].value.trim();
  }

  focus() {
    (this.inputs.find((input) => this.isEmpty(input)) ?? this.inputs[0])?.focus();
  }

  reveal() {
    this.form.elements.reveal?.click();
  }

  onKeyInside(event) {
    const { key, target } = event;
    if (!target.matches("input") || event.isComposing) return;
    if (key === "Escape") target.blur();
    if (key !== "Enter") return;
    const later = this.inputs.slice(this.inputs.indexOf(target));
    const next = later.find((input) => input.name !== target.name && this.isEmpty(input));
    if (next || event.repeat) event.preventDefault();
    next?.focus();
  }

  /** From outside the boxes, Enter or a digit starts an answer. Call this before the page's other keys are read. */
  onKeyOutside(event) {
    const key = shortcut(event);
    if (this.result || !/^(Enter|\d)$/.test(key) || event.target.matches("input")) return;
    if (key === "Enter") event.preventDefault();
    event.stopPropagation();
    this.focus();
  }
}
