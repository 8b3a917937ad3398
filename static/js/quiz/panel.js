// The part of the card below the question: the box or the options, and then the verdict.
import { el } from "../dom.js";
import { plainEnter } from "./post.js";

export class Panel {
  /** `onEnter` is called for an Enter in the box. */
  constructor(ui, onEnter) {
    this.ui = ui;
    ui.flags.before(ui.asking);
    ui.asking.hidden = false;
    ui.box.addEventListener("keydown", (event) => {
      // The key that brought this question may still be held down.
      this.fresh &&= event.repeat;
      if (this.fresh || plainEnter(event)) event.preventDefault();
      if (plainEnter(event) && !event.repeat) onEnter();
      if (event.key === "Escape" && !event.isComposing) ui.box.blur();
    });
  }

  ask(card) {
    const { box, prompt, picks, typing, feedback } = this.ui;
    feedback.replaceChildren();
    typing.hidden = Boolean(card.options);
    picks.hidden = !card.options;
    picks.replaceChildren(...(card.options ?? []).map((html, n) => el("button", { type: "button", class: "pick", "data-action": n + 1 }, el("b", {}, `${n + 1}`), text(html))));
    picks.lang = box.lang = card.language;
    box.value = "";
    box.rows = card.short ? 1 : 4;
    prompt.textContent = card.short ? "Your answer" : "The main points, in your own words";
    this.fresh = true;
  }

  strike(places) {
    for (const place of places) if (place !== null) this.ui.picks.children[place].disabled = true;
  }

  /** Moves the focus among the options that are left. */
  step(by) {
    const open = [...this.ui.picks.querySelectorAll(":enabled")];
    const place = open.indexOf(document.activeElement);
    open.at(place < 0 ? Math.min(by, 0) : (place + by) % open.length).focus();
  }

  tell(card, result) {
    const { picks, typing, feedback } = this.ui;
    typing.hidden = true;
    [...picks.children].forEach((pick, n) => {
      pick.disabled = true;
      if (n !== card.right && n !== result.chosen) return;
      pick.classList.add(n === card.right ? "right" : "wrong");
      pick.firstChild.textContent = n === card.right ? "✓" : "✕";
    });
    if (result.html) feedback.innerHTML = result.html;
    else feedback.replaceChildren(...verdict(card, result));
    // Not on a button, which a held Enter would press.
    feedback.focus({ preventScroll: true });
    feedback.firstElementChild.scrollIntoView({ block: "nearest" });
  }
}

function verdict(card, { right, chosen }) {
  const [tone, words] = right ? ["good", "Right."] : chosen === undefined ? ["plain", "Here is the answer."] : ["bad", "Not this time."];
  const which = card.options && !right ? ` It is option ${card.right + 1}.` : "";
  const notice = el("p", { class: `notice ${tone}` }, el("strong", {}, words), which);
  // A cloze has filled its own gap.
  return card.cloze || (card.options && !card.abridged) ? [notice] : [notice, text(card.back)];
}

export function text(html) {
  return Object.assign(el("div", { class: "text" }), { innerHTML: html });
}
