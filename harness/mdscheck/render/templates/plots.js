"use strict";
// The plots of a run's page. Text enters the page only as text nodes.

const DATA = JSON.parse(document.getElementById("data").textContent);
const WIDTH = 320;
const NUMBERED = 12; // A map with more points than this leaves their numbers to the tooltips.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}
const tag = (name, attributes = {}, ...children) => filled(document.createElement(name), attributes, children);
const shape = (name, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const short = (value) => {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(3));
  return (size && (size < 1e-3 || size >= 1e5) ? rounded.toExponential() : String(rounded)).replace("-", "−");
};
const raised = (power) => [...String(power)].map((c) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(c)]).join("");
const extent = (values) => values.reduce(([lo, hi], v) => [Math.min(lo, v), Math.max(hi, v)], [Infinity, -Infinity]);

function ticks(low, high) {
  const rough = high / 4 - low / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((m) => m * power).find((s) => s >= rough * 0.8);
  const first = Math.ceil(low / step);
  const values = Array.from({ length: 7 }, (_, i) => (first + i) * step).filter((v) => v <= high);
  return values.map((v) => [v, short(v)]);
}

// A framed plot over these ranges. With `square`, a unit has the same length on both axes.
function canvas([x0, x1], [y0, y1], { height = 230, square, xTicks, yTicks, xTitle, yTitle } = {}) {
  const [left, right, top, bottom] = [yTitle ? 56 : 44, WIDTH - 6, 6, height - (xTitle ? 32 : 18)];
  let [xSpan, ySpan] = [(x1 - x0) * 1.1, (y1 - y0) * 1.12];
  if (square) {
    const unit = Math.max(xSpan / (right - left), ySpan / (bottom - top)) * 1.06;
    [xSpan, ySpan] = [unit * (right - left), unit * (bottom - top)];
  }
  [xSpan, ySpan] = [xSpan || 1, ySpan || 1];
  const [xLow, yLow] = [(x0 + x1 - xSpan) / 2, (y0 + y1 - ySpan) / 2];
  const x = (v) => left + ((v - xLow) / xSpan) * (right - left);
  const y = (v) => bottom - ((v - yLow) / ySpan) * (bottom - top);
  const svg = shape("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img" });
  const add = (...parts) => svg.appendChild(shape(...parts));
  add("rect", { class: "frame", x: left, y: top, width: right - left, height: bottom - top, rx: 4 });
  for (const [v, text] of xTicks ?? ticks(xLow, xLow + xSpan)) {
    add("path", { class: "grid", d: `M${x(v)} ${top}V${bottom}` });
    add("text", { x: x(v), y: bottom + 13, "text-anchor": x(v) > WIDTH - 14 ? "end" : "middle" }, text);
  }
  for (const [v, text] of yTicks ?? ticks(yLow, yLow + ySpan)) {
    add("path", { class: "grid", d: `M${left} ${y(v)}H${right}` });
    add("text", { x: left - 4, y: y(v) + 3.5, "text-anchor": "end" }, text);
  }
  if (xTitle) add("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, xTitle);
  if (yTitle) add("text", { transform: `translate(9 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, yTitle);
  const line = (points, style) => add("path", { class: style, d: "M" + points.map(([a, b]) => `${x(a)} ${y(b)}`).join("L") });
  const mark = ([a, b], style, r, title) => {
    const [cx, cy] = [x(a), y(b)];
    const d = style === "cross" ? `m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}` : `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`;
    const tip = title && shape("title", {}, title);
    if (style === "cross" || style === "box") add("path", { class: style, d: `M${cx} ${cy}${d}` }, tip);
    else add("circle", { class: style, cx, cy, r }, tip);
  };
  return { svg, add, line, mark, x, y, top, bottom };
}

function figure(title, plot, caption) {
  plot.svg.setAttribute("aria-label", `${title}. ${caption}`);
  return tag("figure", {}, tag("strong", {}, title), plot.svg, tag("figcaption", {}, caption));
}

// A coordinate that is not finite is drawn as a box at the edge of the plot, level with the other coordinate.
function overlayPlot({ truth, answer, caption, axes, rows, magnified, agrees }) {
  const finite = answer.map((point, i) => point.map((value, side) => value ?? truth[i][side]));
  const all = [...truth, ...finite];
  const [xs, ys] = [0, 1].map((side) => extent(all.map((point) => point[side])));
  const lost = [0, 1].filter((side) => answer.some((point) => point[side] === null));
  const room = Math.max(xs[1] - xs[0], ys[1] - ys[0]) * 0.35 || 1;
  for (const side of lost) [xs, ys][side][1] += room;
  const plot = canvas(xs, ys, { square: true, xTitle: `axis ${axes[0]}`, yTitle: `axis ${axes[1]}` });
  const drawn = answer.map((point) => point.map((value, side) => value ?? [xs, ys][side][1]));
  drawn.forEach((point, i) => plot.line([truth[i], point], answer[i].includes(null) ? "guide dashed" : "guide"));
  truth.forEach((point, i) => plot.mark(point, "ring", 5, rows[i] && `object ${rows[i]}`));
  drawn.forEach((point, i) => plot.mark(point, answer[i].includes(null) ? "box" : "cross", 2.8));
  if (truth.length <= NUMBERED) number(plot, truth, rows);
  const notes = [`○ ${caption}`];
  if (!answer.length) notes.push(agrees ? "The failure is in what is reported beside the map." : "There is no answer to lay over it.");
  else if (lost.length) notes.push(`□ The target's map, which is NaN or infinite on axis ${lost.map((side) => axes[side]).join(" and ")}.`);
  else notes.push("✕ The target's map, aligned over it.");
  if (magnified) notes.push(`The differences are drawn 10${raised(magnified)} times larger.`);
  if (agrees && answer.length) notes.push("The two coincide.");
  return figure("Map", plot, notes.join(" "));
}

// Writes each point's number beside it, unless another is there already.
function number(plot, points, names) {
  const taken = [];
  points.forEach(([a, b], i) => {
    const [x, y] = [plot.x(a) + 5, plot.y(b) - 5];
    if (!names[i] || taken.some(([u, v]) => Math.abs(u - x) < 10 && Math.abs(v - y) < 8)) return;
    taken.push([x, y]);
    plot.add("text", { class: "name", x, y }, String(names[i]));
  });
}

// One target's map as it was returned. `reach` is the largest coordinate that the frame must hold.
function outlinePlot(title, points, reach, caption) {
  const plot = canvas([-reach, reach], [-reach, reach], { square: true, height: 250, xTicks: [], yTicks: [-reach, 0, reach].map((v) => [v, short(Number(v.toPrecision(2)))]) });
  points.forEach((point) => plot.mark(point, "dot", 3.5));
  number(plot, points, points.map((_, i) => i + 1));
  return figure(title, plot, caption);
}

// `values` holds [position, eigenvalue]. Where positions are left out, the bars leave a gap.
function spectrumPlot(values, caption) {
  let slot = 0;
  const gaps = [];
  const bars = values.map(([place, value], i) => {
    if (i && place > values[i - 1][0] + 1) gaps.push(++slot);
    return { slot: ++slot, place, value };
  });
  const every = Math.ceil(slot / 8);
  const xTicks = bars.filter((bar, i) => i === bars.length - 1 || (i % every === 0 && bar.slot <= slot - every)).map((bar) => [bar.slot, String(bar.place)]);
  const plot = canvas([0.6, slot + 0.4], extent([0, ...values.map((v) => v[1])]), { xTicks, xTitle: "position" });
  const width = Math.min(26, (plot.x(1) - plot.x(0)) * 0.72);
  for (const { slot: at, place, value } of bars) {
    const height = Math.abs(plot.y(value) - plot.y(0));
    const box = { x: plot.x(at) - width / 2, y: plot.y(Math.max(value, 0)), width, height };
    plot.add("rect", { class: value < 0 ? "negative" : "positive", ...box }, shape("title", {}, `${place}: ${short(value)}`));
  }
  plot.line([[0.5, 0], [slot + 0.5, 0]], "guide");
  for (const at of gaps) plot.add("text", { x: plot.x(at), y: plot.y(0) - 4, "text-anchor": "middle" }, "…");
  const negative = values.some((v) => v[1] < 0) ? "Bars below the line are negative: no map can show that part." : "No bar lies below the line.";
  return figure("Spectrum", plot, `${caption} ${negative}`);
}

function shepardPlot(pairs) {
  const [given, fitted] = [0, 1].map((side) => extent(pairs.map((pair) => pair[side]))[1]);
  const plot = canvas([0, given], [0, Math.max(given, fitted)], { xTitle: "dissimilarity", yTitle: "distance in the map" });
  plot.line([[0, 0], [given, given]], "guide dashed");
  pairs.forEach((pair) => plot.mark(pair, "dot", 2.5));
  return figure("Shepard plot", plot, "Each dot is a pair of objects. On the dashed line, the map keeps their dissimilarity exactly.");
}

function picturePlots(picture) {
  return tag(
    "div",
    { class: "plots" },
    picture.truth.length && overlayPlot(picture),
    picture.spectrum.length && spectrumPlot(picture.spectrum, "The true eigenvalues, relative to the largest in size."),
    picture.shepard.length && shepardPlot(picture.shepard),
  );
}

// `reach` is the largest |log₂ scale| on any of the plots that stand together.
function scalePlot(title, { span, steps, sweeps, ignored }, reach) {
  const stretch = (scale) => Math.asinh(scale / 12);
  const xTicks = [-1000, -100, -20, 0, 20, 100, 1000].filter((s) => Math.abs(s) <= reach).map((s) => [stretch(s), s ? `2${raised(s)}` : "1"]);
  const yTicks = [0, 5, 10, 15].map((d) => [d, String(d)]);
  const plot = canvas([-stretch(reach), stretch(reach)], [0, 17], { height: 150, xTicks, yTicks, yTitle: "correct digits" });
  if (span) {
    const [from, to] = span.map((scale) => plot.x(stretch(scale)));
    plot.add("rect", { class: "band", x: from - 2, y: plot.top, width: to - from + 4, height: plot.bottom - plot.top });
  }
  // A right answer whose error is not measured is drawn at the top.
  const points = steps.map((step) => [stretch(step.scale), step.digits ?? (step.outcome === "right" ? 17 : 0)]);
  plot.line(points, "guide");
  const styles = { right: "dot", wrong: "cross", refused: "box" };
  steps.forEach((step, i) => {
    const digits = step.digits === null ? "" : `, ${step.digits} digits`;
    plot.mark(points[i], styles[step.outcome], 2.2, `2^${step.scale}: ${step.outcome}${digits}`);
  });
  const omitted = ignored ? ` Left out: ${ignored} of ${sweeps} sweeps, wrong even at scale 1.` : "";
  const caption = span && `Right from 2${raised(Math.ceil(span[0]))} to 2${raised(Math.floor(span[1]))}.`;
  return figure(title, plot, (caption ?? "No working range.") + omitted);
}
