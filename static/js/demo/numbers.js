// What a plot shows, as a table for screen readers and for checking by hand.
import { el } from "../dom.js";
import { table } from "./panels.js";

const plain = (label = "") => new DOMParser().parseFromString(String(label).replaceAll("<br>", " "), "text/html").body.textContent;
const short = (value) => (typeof value === "number" ? String(Number(value.toPrecision(4))) : plain(value ?? ""));

function rowsOf(trace) {
  const name = plain(trace.name);
  if (trace.type === "heatmap") {
    return trace.z.flatMap((row, j) => row.map((z, i) => [name, short(trace.x?.[i] ?? i), short(trace.y?.[j] ?? j), short(z)]));
  }
  if (trace.z || !trace.x || !trace.y) return [];
  const rows = trace.x.map((x, i) => [name, short(x), short(trace.y[i]), plain(trace.text?.[i])]);
  return rows.filter((row) => row[1] !== "");
}

export function numbers({ title, data, layout }) {
  const words = layout.annotations.filter((note) => note.text).map((note) => ["Label", "", "", plain(note.text)]);
  const rows = [...data.filter((trace) => trace.meta !== "decor").flatMap(rowsOf), ...words];
  const axis = (name) => plain(layout[`${name}axis`].title.text) || name;
  return [el("h3", {}, title), table({ title, columns: ["Series", axis("x"), axis("y"), "Text"], rows })];
}
