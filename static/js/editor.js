// The card editor's dialog, cloze button and pictures.
import { csrfHeader } from "./dom.js";
import { report, UNREACHABLE } from "./notice.js";

const dialog = document.querySelector("#editor");
let writing;

export const openEditor = (cardId) => htmx.ajax("GET", `/cards/${cardId}/edit/`, { target: dialog });

dialog.addEventListener("htmx:afterSwap", (event) => {
  if (event.target !== dialog) return;
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("[aria-invalid]") ?? dialog.querySelector("textarea")).focus();
});
document.addEventListener("note-changed", () => dialog.close());
document.querySelector("main .editor textarea")?.focus();

function insert(area, text) {
  area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
  area.focus();
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

function hide({ elements: { front, kind } }) {
  const numbers = [...front.value.matchAll(/\{\{c(\d+)::/g)].map((match) => Number(match[1]));
  const chosen = front.value.slice(front.selectionStart, front.selectionEnd);
  kind.value = "cloze";
  insert(front, `{{c${Math.max(0, ...numbers) + 1}::${chosen}}}`);
  if (!chosen) front.selectionEnd = front.selectionStart -= 2;
}

async function addPicture(form, file) {
  const body = new FormData();
  body.set("file", file);
  const reply = await fetch(form.dataset.picture, { method: "POST", body, headers: csrfHeader() }).catch(() => null);
  const text = (await reply?.text()) ?? UNREACHABLE;
  if (!reply?.ok) return report(text);
  const { markup, back } = form.elements;
  if (markup.value === "plain") markup.value = "markdown";
  insert(form.contains(writing) ? writing : back, markup.value === "html" ? `<img src="${text}">` : `![](${text})`);
}

function inEditor(type, handle) {
  document.addEventListener(type, (event) => {
    const form = event.target.closest?.("form.editor");
    if (form) handle(event, form);
  });
}

inEditor("focusin", ({ target }) => target.matches("[name=front], [name=back]") && (writing = target));
inEditor("click", ({ target }, form) => {
  const action = target.closest("[data-action]")?.dataset.action;
  if (action === "hide") hide(form);
  if (action === "close") dialog.close();
});
inEditor("keydown", (event, form) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
inEditor("change", ({ target }, form) => target.files?.[0] && addPicture(form, target.files[0]));
inEditor("paste", (event, form) => {
  const [file] = event.clipboardData.files;
  // Text copied from a document often brings a picture of itself along.
  if (!file?.type.startsWith("image/") || event.clipboardData.types.includes("text/plain")) return;
  event.preventDefault();
  addPicture(form, file);
});
