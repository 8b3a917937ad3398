// Draws the page's charts, and again when their width or the theme changes.
import { darkTheme, draw, loadPlotly } from "./demo/plots.js";

const charts = JSON.parse(document.querySelector("#charts").textContent);
const nodes = [...document.querySelectorAll("[data-chart]")];

// A chart shows its numbers on hover or tap, but never takes over a scroll.
const LIVE = { displayModeBar: false, showSendToCloud: false, doubleClick: false };

async function show(node) {
  const { data, layout } = charts[node.dataset.chart];
  const still = (axis) => ({ ...axis, fixedrange: true });
  await draw(node, { data, layout: { ...layout, dragmode: false, xaxis: still(layout.xaxis), yaxis: still(layout.yaxis) } });
  await Plotly.newPlot(node, node.data, node.layout, LIVE);
}

try {
  await loadPlotly();
  const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => show(target)));
  for (const node of nodes) resized.observe(node);
  darkTheme.addEventListener("change", () => nodes.forEach(show));
} catch {
  for (const node of nodes) node.textContent = "The chart could not be loaded. Reload the page to try again.";
}
