// Time and correct digits against n. The table beside each pair of plots is their legend.

// Okabe and Ito's colours that read on both a light and a dark page. Shape and dashes tell targets apart without them.
const COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"];
const DASHES = ["none", "6 3", "2 2", "8 3 2 3", "1 4"];
const SHAPES = ["m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z", "m0-4.5l4 7.5h-8z", "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z"];

// A target keeps its look in every plot. `points` are in pixels, and one that fails a MUST is hollow.
function trace(target, points) {
  const [colour, dashes, outline] = [COLOURS, DASHES, SHAPES].map((looks) => looks[target % looks.length]);
  const path = points.map(({ x, y }) => `${x} ${y}`).join("L");
  const marks = points.map(({ x, y, fails, tip, bare }) =>
    !bare && shape("path", { class: fails ? "point fails" : "point", d: `M${x} ${y}${outline}` }, tip && shape("title", {}, tip)),
  );
  const line = points.length && shape("path", { d: `M${path}`, fill: "none", "stroke-dasharray": dashes });
  return shape("g", { class: "trace", stroke: colour, fill: colour }, line, ...marks);
}

// `height` gives a point's place on the vertical axis, or null if it has none.
function growthPlot({ sizes, curves }, height, range, options) {
  const xTicks = sizes.map((n) => [Math.log10(n), n.toLocaleString("en")]);
  const plot = canvas(extent(sizes.map(Math.log10)), range, { xTicks, xTitle: "n", ...options });
  for (const { target, points } of curves) {
    const placed = points.filter((point) => height(point) !== null).map((point) => ({
      x: plot.x(Math.log10(point.n)),
      y: plot.y(height(point)),
      fails: point.fails,
      tip: `${DATA.targets[target].label}, n = ${point.n}: ${point.text}`,
    }));
    plot.svg.append(trace(target, placed));
  }
  return plot;
}

function timePlot(series) {
  const height = (point) => (point.seconds ? Math.log10(point.seconds) : null);
  const heights = series.curves.flatMap(({ points }) => points.map(height)).filter((value) => value !== null);
  if (!heights.length) return "";
  const [low, high] = [Math.floor(extent(heights)[0]), Math.floor(extent(heights)[1]) + 1];
  const powers = Array.from({ length: high - low + 1 }, (_, i) => low + i);
  const yTicks = powers.map((power) => [power, power < 0 ? `${short(10 ** (power + 3))} ms` : `${short(10 ** power)} s`]);
  return figure("Time", growthPlot(series, height, [low, high], { yTicks }), "Lower is faster. Both axes are logarithmic.");
}

function digitsPlot(series) {
  const height = (point) => point.digits ?? (point.fails ? 0 : null);
  const yTicks = [0, 4, 8, 12, 16].map((digits) => [digits, String(digits)]);
  return figure("Correct digits", growthPlot(series, height, [0, 17], { yTicks }), "Higher is better. A hollow mark fails a MUST.");
}

document.querySelectorAll("#growth .series").forEach((block, place) => {
  const series = DATA.growth[place];
  block.querySelector(".plots").append(timePlot(series), digitsPlot(series));
  block.querySelectorAll("tbody th").forEach((name, row) => {
    const sample = [0, 16, 32].map((x) => ({ x, y: 6, bare: x !== 16 }));
    name.prepend(shape("svg", { class: "key", viewBox: "0 0 32 12", "aria-hidden": true }, trace(series.curves[row].target, sample)));
  });
});
