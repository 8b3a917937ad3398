// Copies the link beside a button.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  button.parentNode.querySelector("input").select();
  // `navigator.clipboard` is missing on a site with plain HTTP.
  if (!document.execCommand("copy")) return;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});
