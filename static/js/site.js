// What every page needs.
import { cookie, csrfHeader } from "./dom.js";

// The study day turns in the learner's time zone, which only the browser knows.
const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
if (cookie("studyapp_zone") !== zone) {
  document.cookie = `studyapp_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
}

document.addEventListener("htmx:configRequest", (event) => Object.assign(event.detail.headers, csrfHeader()));

// A click must not leave the focus on a button that has a key, or Space would press it again.
document.addEventListener("mousedown", (event) => {
  if (event.target.closest("[data-action]")) event.preventDefault();
});

const trouble = document.querySelector("#trouble");
function report(message) {
  trouble.textContent = message;
  trouble.hidden = !message;
}
document.addEventListener("htmx:afterOnLoad", (event) => event.detail.successful && report(""));
document.addEventListener("htmx:sendError", () => report("studyapp can’t be reached. Is it still running?"));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  report(explained ? xhr.responseText : `That didn’t work (error ${xhr.status}). Reload the page and try again.`);
});
trouble.addEventListener("click", () => report(""));
