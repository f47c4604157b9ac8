// The map of a user's samples: it can be zoomed, and any sample can be found by its name.

const EDGE = { top: 8, right: 10, bottom: 42, left: 62 };
const RANKED = 12; // samples in the list beside the map
const MOST_TAGS = 150; // with more samples in view, only those that fit worst are named
const CROWD = 2000; // more dots are drawn faint, so that it shows where they lie thickest
const LAYERS = 12; // dots of one path do not darken each other, so a crowd is dealt out among several
const MOST_RINGS = 500; // on a larger map, only misplaced samples get a ring
const LETTER = 7.2; // the width of a letter of a name, in pixels
const LINE = 13;
const REACH = 24; // how near a finger or a pointer must come to a sample
const DEEPEST = 5000;
const figure = d3.format(".4~g");

// A plot's field with two axes, whose `draw` takes the scales and the titles.
function frame(svg, width, height) {
  svg.attr("viewBox", [0, 0, width, height]).selectAll("*").remove();
  const inner = { width: width - EDGE.left - EDGE.right, height: height - EDGE.top - EDGE.bottom };
  const root = svg.append("g").attr("transform", `translate(${EDGE.left},${EDGE.top})`);
  root.append("rect").attr("class", "field").attr("width", inner.width).attr("height", inner.height);
  const below = root.append("g").attr("class", "x").attr("transform", `translate(0,${inner.height})`);
  const beside = root.append("g").attr("class", "y");
  const across = root.append("text").attr("class", "title").attr("x", inner.width / 2).attr("y", inner.height + 36);
  const up = root.append("text").attr("class", "title").attr("transform", `translate(-50,${inner.height / 2}) rotate(-90)`);
  const field = root.append("svg").attr("width", inner.width).attr("height", inner.height);
  const ticks = (axis, length) => axis.ticks(Math.max(2, length / 70)).tickFormat(d3.format(".6~g")).tickPadding(6);
  function draw(x, y, titles, adjust = (axis) => axis) {
    below.call(adjust(ticks(d3.axisBottom(x), inner.width).tickSize(-inner.height)));
    beside.call(ticks(d3.axisLeft(y), inner.height).tickSize(-inner.width));
    across.text(titles[0]);
    up.text(titles[1]);
  }
  return { ...inner, root, field, draw };
}

// Many dots as one path, which stays quick for tens of thousands.
const dots = (places) => places.map(([x, y]) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`).join("");

class SampleMap {
  constructor(root, view) {
    this.root = root;
    this.view = view;
    this.svg = root.select(".map svg");
    this.wrong = new Set(view.misplaced);
    this.axes = [0, 1];
    this.picked = null;
    // Misplaced samples come first, and then those that fit worst.
    const others = d3.range(view.names.length).filter((i) => !this.wrong.has(i));
    this.order = [...view.misplaced, ...d3.sort(others, (i) => -(view.misfit[i] ?? 0))];
    this.zoom = d3.zoom().scaleExtent([0.5, DEEPEST]).filter((event) => this.takes(event));
    this.zoom.on("zoom", () => this.draw());
    this.connect();
    this.layOut();
    this.list("");
    this.explain();
    new ResizeObserver(() => this.svg.node().clientWidth !== this.width && this.layOut()).observe(root.node());
  }

  // The page keeps the plain wheel, and a single finger until the map is zoomed, so that it can still be scrolled.
  takes(event) {
    if (event.type === "wheel") return event.ctrlKey || event.metaKey || document.activeElement === this.svg.node();
    if (event.type === "touchstart") return event.touches.length > 1 || d3.zoomTransform(this.svg.node()).k > 1;
    return !event.button;
  }

  connect() {
    const { root, svg, view, zoom } = this;
    const search = root.select("input");
    search.on("input", () => this.list(search.property("value")));
    search.on("keydown", (event) => {
      if (event.key === "Enter" && this.listed.length) this.find(this.listed[0]);
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      root.select(".ranking button").node()?.focus();
    });
    root.selectAll(".pick").attr("hidden", view.headings.length > 2 ? null : "");
    root.selectAll("select").each((_, side, nodes) => {
      const select = d3.select(nodes[side]);
      select.selectAll("option").data(view.headings).join("option").attr("value", (_, j) => j).text((name) => name);
      select.property("value", side).on("change", () => {
        this.axes[side] = Number(select.property("value"));
        this.layOut();
      });
    });
    const moves = {
      "+": () => zoom.scaleBy(svg, 2),
      "-": () => zoom.scaleBy(svg, 0.5),
      0: () => zoom.transform(svg, d3.zoomIdentity),
      ArrowLeft: () => this.shift(1, 0),
      ArrowRight: () => this.shift(-1, 0),
      ArrowUp: () => this.shift(0, 1),
      ArrowDown: () => this.shift(0, -1),
    };
    root.selectAll(".zoom button").data(["+", "-", "0"]).on("click", (_, key) => moves[key]());
    svg.on("keydown", (event) => {
      const move = moves[event.key === "=" ? "+" : event.key];
      if (!move || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      move();
    });
    svg.on("click.pick", (event) => this.pick(this.under(event)));
    svg.on("pointermove.name", (event) => event.pointerType === "mouse" && this.say(this.under(event) ?? this.picked));
    svg.on("pointerleave.name", () => this.say(this.picked));
    svg.call(zoom);
  }

  shift(right, down) {
    const step = this.plot.width / 8 / d3.zoomTransform(this.svg.node()).k;
    this.zoom.translateBy(this.svg, right * step, down * step);
  }

  at(row) {
    return this.axes.map((axis) => row[axis] ?? 0);
  }

  // Both axes get one scale, since a map is read by its distances.
  layOut() {
    const { view } = this;
    this.width = this.svg.node().clientWidth;
    const height = Math.max(320, Math.min(this.width * 1.05, 0.78 * window.innerHeight, 760));
    const plot = (this.plot = frame(this.svg, this.width, height));
    const all = [...view.points, ...(view.expected ?? [])].map((row) => this.at(row));
    const spans = [0, 1].map((side) => d3.extent(all, (point) => point[side]));
    const sizes = [plot.width, plot.height];
    const perPixel = 1.18 * d3.max(spans, ([low, high], side) => high / sizes[side] - low / sizes[side]) || 1 / plot.width;
    [this.x, this.y] = spans.map(([low, high], side) => {
      const [middle, half] = [low / 2 + high / 2, (perPixel * sizes[side]) / 2];
      return d3.scaleLinear([middle - half, middle + half], side ? [plot.height, 0] : [0, plot.width]);
    });
    this.radius = view.points.length > MOST_RINGS ? 2 : 4;
    plot.field.append("path").attr("class", "due");
    plot.field.append("g").attr("class", "layers").attr("stroke-width", 2 * this.radius);
    plot.field.append("path").attr("class", "leash");
    plot.field.append("g").attr("class", "strays");
    plot.field.append("g").attr("class", "tags");
    this.zoom.extent([[EDGE.left, EDGE.top], [EDGE.left + plot.width, EDGE.top + plot.height]]).transform(this.svg, d3.zoomIdentity);
  }

  draw() {
    const { view, plot } = this;
    const zoomed = d3.zoomTransform(this.svg.node());
    // The zoom listens on the whole picture, whose origin is the corner of the margin.
    const inner = d3.zoomIdentity.translate(...this.toField(zoomed)).scale(zoomed.k);
    const [x, y] = [inner.rescaleX(this.x), inner.rescaleY(this.y)];
    const place = (row) => [x(this.at(row)[0]), y(this.at(row)[1])];
    const visible = ([left, top]) => left >= 0 && top >= 0 && left <= plot.width && top <= plot.height;
    plot.draw(x, y, this.axes.map((axis) => view.headings[axis] ?? ""));
    const places = (this.places = view.points.map(place));
    const shown = places.filter((point, i) => visible(point) && !this.wrong.has(i));
    const crowded = shown.length > CROWD;
    const layers = crowded ? d3.range(LAYERS).map((layer) => shown.filter((_, i) => i % LAYERS === layer)) : [shown];
    plot.field.select(".layers").selectAll("path").data(layers).join("path").attr("class", "dots")
      .attr("stroke-opacity", crowded ? 0.2 : 1).attr("d", dots);

    const ringed = !view.expected ? [] : view.points.length > MOST_RINGS ? view.misplaced : this.order;
    const ring = ([left, top]) => `M${left - 7} ${top}a7 7 0 1 0 14 0a7 7 0 1 0 -14 0`;
    plot.field.select(".due").attr("d", ringed.map((i) => ring(place(view.expected[i]))).join(""));
    plot.field.select(".leash").attr("d", view.misplaced.map((i) => `M${places[i]}L${place(view.expected[i])}`).join(""));
    const marks = plot.field.select(".strays");
    marks.selectAll(".stray").data(view.misplaced).join("path").attr("class", "stray")
      .attr("d", d3.symbol(d3.symbolCross, 130)).attr("transform", (i) => `translate(${places[i]}) rotate(45)`);
    marks.selectAll(".halo").data(this.picked === null ? [] : [places[this.picked]]).join("circle").attr("class", "halo")
      .attr("r", 11).attr("cx", ([left]) => left).attr("cy", ([, top]) => top);
    this.tag([...new Set([this.picked ?? [], this.order].flat())].filter((i) => visible(places[i])));
    this.svg.style("touch-action", zoomed.k > 1 ? "none" : null);
  }

  toField({ x, y, k }) {
    return [x + (k - 1) * EDGE.left, y + (k - 1) * EDGE.top];
  }

  // Names the samples whose names hide no dot and no other name. The picked one and the first misplaced always are.
  tag(candidates) {
    const { view, plot } = this;
    const tags = [];
    const hides = (box, [x, y]) =>
      x > box.left - this.radius && x < box.left + box.width + this.radius && y > box.top - LINE && y < box.top + this.radius;
    const isFree = (box) =>
      box.left >= 0 && box.left + box.width <= plot.width && box.top >= LINE && box.top <= plot.height &&
      tags.every((other) => Math.abs(other.top - box.top) >= LINE || other.left > box.left + box.width || box.left > other.left + other.width);
    const isClear = (box) => isFree(box) && !candidates.some((i) => hides(box, this.places[i]));
    for (const i of candidates.length <= MOST_TAGS ? candidates : candidates.slice(0, RANKED + 1)) {
      const must = i === this.picked || (this.wrong.has(i) && tags.length < RANKED);
      const [[left, top], width] = [this.places[i], LETTER * view.short[i].length];
      const centred = Math.max(0, Math.min(left - width / 2, plot.width - width));
      const spots = [[left + 10, top + 4], [left - 10 - width, top + 4], [centred, top - 12], [centred, top + 21]];
      const boxes = spots.map(([x, y]) => ({ i, left: x, top: y, width }));
      const box = boxes.find(isClear) ?? (must && (boxes.find(isFree) ?? boxes[2]));
      if (box) tags.push(box);
    }
    plot.field.select(".tags").selectAll("text").data(tags).join("text").attr("class", "tag")
      .classed("wrong", ({ i }) => this.wrong.has(i)).classed("picked", ({ i }) => i === this.picked)
      .attr("x", (box) => box.left).attr("y", (box) => box.top).text(({ i }) => view.short[i]);
  }

  under(event) {
    const [left, top] = d3.pointer(event, this.plot.root.node());
    const gap = ([x, y]) => Math.hypot(x - left, y - top);
    const nearest = d3.minIndex(this.places, gap);
    return gap(this.places[nearest]) <= REACH ? nearest : null;
  }

  pick(i) {
    this.picked = i;
    this.say(i);
    this.root.selectAll(".ranking button").attr("aria-pressed", (j) => j === i);
    this.draw();
  }

  // Picks a sample, and brings it to the middle of the map.
  find(i) {
    const [left, top] = this.at(this.view.points[i]);
    if (d3.zoomTransform(this.svg.node()).k > 1) this.zoom.translateTo(this.svg, this.x(left) + EDGE.left, this.y(top) + EDGE.top);
    else this.zoom.transform(this.svg, d3.zoomIdentity);
    this.pick(i);
    this.svg.node().scrollIntoView({ block: "nearest" });
  }

  say(i) {
    const { view } = this;
    const status = this.root.select(".chosen");
    if (i === null) return status.text("");
    const where = (row) => `(${this.at(row).slice(0, view.headings.length).map(figure).join(", ")})`;
    const wrong = this.wrong.has(i) ? ` It is misplaced, and belongs at ${where(view.expected[i])}.` : "";
    const fit = view.misfit.length ? ` Its distances are off by ${figure(view.misfit[i])}, typically.` : "";
    status.text(`${view.names[i]} is at ${where(view.points[i])}.${wrong}${fit}`);
  }

  // Lists the samples whose names contain the query, an exact match first; without one, those that fit worst.
  list(query) {
    const { view } = this;
    const wanted = query.trim().toLowerCase();
    const found = this.order.filter((i) => view.names[i].toLowerCase().includes(wanted));
    this.listed = d3.sort(found, (i) => view.names[i].toLowerCase() !== wanted).slice(0, RANKED);
    const title = this.wrong.size ? "Misplaced, then fitted worst" : "Fitted worst";
    this.root.select(".ranking strong").text(wanted ? `${found.length} of ${view.names.length} samples match` : title);
    const items = this.root.select(".ranking ol").html("").selectAll("li").data(this.listed).join("li");
    const buttons = items.append("button").attr("type", "button").on("click", (_, i) => this.find(i));
    buttons.append("span").classed("wrong", (i) => this.wrong.has(i)).text((i) => view.short[i]);
    buttons.append("span").attr("class", "value").text((i) => (view.misfit.length ? d3.format(".3~g")(view.misfit[i]) : ""));
    if (wanted && found.length === 1) this.pick(found[0]);
  }

  explain() {
    const { view } = this;
    const rings = view.expected && (view.points.length <= MOST_RINGS || this.wrong.size);
    const parts = [
      "Both axes are in the map's own units, at one scale.",
      rings && "Rings show where the samples should be.",
      this.wrong.size && "A red cross is a misplaced sample, with a line to its place.",
      "Tap a dot for its name. Pinch, or click and scroll, to zoom.",
    ];
    this.root.select("figcaption").text(parts.filter(Boolean).join(" "));
  }
}
