// The pages of inspect and verify: for each map, the map itself, the table's spectrum and a Shepard plot.

const CHART = { width: 440, height: 300 };
const FEW_BARS = 12; // so many can each have their number
const count = d3.format(",");

function chart(place, title, caption) {
  const holder = place.append("figure");
  holder.append("strong").text(title);
  const plot = frame(holder.append("svg").attr("role", "img").attr("aria-label", title), CHART.width, CHART.height);
  holder.append("figcaption").text(caption);
  return plot;
}

function spectrumCaption({ bars, n, known, unit, ends }) {
  const units = unit === 1 ? "in the table's units squared" : `in units of (${unit})²`;
  if (ends) {
    return `The largest of the table's ${count(n)} eigenvalues, and estimates of any that were found to be negative, ` +
      `${units}. The others were not computed.`;
  }
  if (known < n) {
    return `Only the first ${bars.length} of the table's ${count(n)} eigenvalues, ${units}. The others were not ` +
      "computed, and may be negative: mdscheck inspect shows whether they are.";
  }
  const which = bars.length < n ? `The largest and the smallest of the table's ${count(n)}` : `All ${n} of the table's`;
  return `${which} eigenvalues, ${units}. No map can show the negative ones.`;
}

function spectrumChart(place, spectrum) {
  const { bars } = spectrum;
  const plot = chart(place, "Spectrum", spectrumCaption(spectrum));
  // Where eigenvalues are left out, one slot stays empty.
  const slots = bars.flatMap(([rank], i) => (i && rank > bars[i - 1][0] + 1 ? ["…", rank] : [rank]));
  const x = d3.scaleBand(slots, [0, plot.width]).padding(0.2);
  const [low, high] = d3.extent([0, ...bars.map(([, value]) => value)]);
  const y = d3.scaleLinear([low, high || 1], [plot.height - 4, 4]);
  const leading = slots.includes("…") ? slots.slice(0, slots.indexOf("…") - 1) : slots.slice(0, -2);
  const marked = slots.length <= FEW_BARS ? slots : [1, ...leading.filter((rank) => rank % 5 === 0), "…", slots.at(-1)].filter((slot) => slots.includes(slot));
  plot.draw(x, y, ["Axis", "Eigenvalue"], (axis) => axis.tickValues(marked).tickFormat(String).tickSize(0));
  plot.field.selectAll("rect").data(bars).join("rect").attr("class", ([, value]) => (value < 0 ? "below" : "above"))
    .attr("x", ([rank]) => x(rank)).attr("width", x.bandwidth())
    .attr("y", ([, value]) => y(Math.max(value, 0))).attr("height", ([, value]) => Math.abs(y(value) - y(0)))
    .append("title").text(([rank, value]) => `${rank}: ${figure(value)}`);
}

function shepardChart(place, pairs, n) {
  const all = (n * (n - 1)) / 2;
  const which = pairs.length < all ? `${count(pairs.length)} of the ${count(all)} pairs` : "Each pair";
  const plot = chart(place, "Shepard plot", `${which} of samples. On the dashed line the two distances are equal.`);
  const [given, mapped] = [0, 1].map((side) => d3.max(pairs, (pair) => pair[side]) || 1);
  const x = d3.scaleLinear([0, given], [0, plot.width - 6]);
  const y = d3.scaleLinear([0, mapped], [plot.height, 6]);
  const shared = Math.min(given, mapped);
  plot.draw(x, y, ["Distance in the table", "Distance in the map"]);
  plot.field.append("path").attr("class", "equal").attr("d", `M${x(0)} ${y(0)}L${x(shared)} ${y(shared)}`);
  plot.field.append("path").attr("class", "dots").attr("stroke-width", 3.5).attr("opacity", 0.6)
    .attr("d", dots(pairs.map(([across, up]) => [x(across), y(up)])));
}

d3.selectAll(".view").data(JSON.parse(document.getElementById("data").textContent)).each(function (view) {
  const section = d3.select(this);
  new SampleMap(section.select(".explorer"), view);
  spectrumChart(section.select(".charts"), view.spectrum);
  shepardChart(section.select(".charts"), view.shepard, view.names.length);
});
