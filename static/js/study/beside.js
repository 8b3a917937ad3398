// The demo that opens beside a card or a problem.
export class Beside {
  constructor({ beside, scene, demo }) {
    Object.assign(this, { panel: beside, scene, button: demo });
  }

  open(address) {
    const { panel, scene, button } = this;
    this.focusBefore = document.activeElement;
    scene.innerHTML = '<p class="muted">Starting the demo…</p>';
    panel.hidden = false;
    button.ariaPressed = "true";
    panel.focus({ preventScroll: true });
    // Closing it early aborts the request. Real failures are reported by site.js.
    htmx.ajax("GET", address, { source: scene, target: scene }).catch(() => {});
  }

  close() {
    const { panel, scene, button } = this;
    if (panel.hidden) return;
    htmx.trigger(scene, "htmx:abort");
    panel.hidden = true;
    scene.replaceChildren();
    button.ariaPressed = "false";
    this.focusBefore.focus({ preventScroll: true });
  }
}
