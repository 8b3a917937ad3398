// Files can be dropped anywhere on the import page, and go to the preview at once.
const form = document.querySelector("#import");
const zone = form.querySelector(".drop");
const { files } = form.elements;

files.addEventListener("change", () => files.files.length && form.requestSubmit());
form.addEventListener("htmx:xhr:progress", ({ detail }) => {
  if (detail.total) form.querySelector("progress").value = detail.loaded / detail.total;
});
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  zone.classList.remove("over");
  files.files = event.dataTransfer.files;
  form.requestSubmit();
});
