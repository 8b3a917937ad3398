/** Reads a question aloud, then its options, each in its own language: a vocabulary card has two. */
export async function speakQuestion(voice, { card, side = 0, options, language, face }) {
  if (!(await voice.speak(card, side, { face })) || !options.length) return;
  const text = options.map((html, n) => `<p>${n + 1}.</p>${html}`).join("");
  voice.speakText(text, { markup: "html", language: language || "en" });
}
