// Headset buttons and the lock screen.

const RATE = 8000;
// Browsers offer no controls for a sound of under five seconds, and take them away between sounds.
const SECONDS = 10;

function silence() {
  const size = RATE * SECONDS;
  const number = (bytes, value) => Uint8Array.from({ length: bytes }, (_, place) => value >> (8 * place));
  const format = [number(4, 16), number(2, 1), number(2, 1), number(4, RATE), number(4, RATE), number(2, 1), number(2, 8)];
  const wav = ["RIFF", number(4, 36 + size), "WAVEfmt ", ...format, "data", number(4, size), new Uint8Array(size).fill(128)];
  return URL.createObjectURL(new Blob(wav, { type: "audio/wav" }));
}

export class Remote {
  /** `handlers` are named as Media Session names them. */
  constructor(handlers) {
    // It loops under the clips and the pauses, so that the system sees one long recording.
    this.bed = Object.assign(new Audio(silence()), { loop: true });
    // As when headphones are pulled out, or a call comes in.
    this.bed.addEventListener("pause", () => this.bed.paused && handlers.pause());
    this.session = navigator.mediaSession;
    for (const [name, handler] of Object.entries(handlers)) this.session?.setActionHandler(name, handler);
  }

  show(playing, about) {
    // If the browser refuses, so it will the first clip, and that gets a notice.
    if (playing) this.bed.play().catch(() => {});
    else this.bed.pause();
    if (!this.session) return;
    this.session.playbackState = playing ? "playing" : "paused";
    this.session.metadata = new MediaMetadata(about);
  }
}
