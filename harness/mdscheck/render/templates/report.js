// The page of a run: pictures on demand, the plots of scale, and the list of cases.
// The address says what is shown: #finding/…, or #cases? with the filter and the case that is open.

const PAGE = 25;
const OUTCOMES = { new: "✗ NEW", must: "✗ MUST", newer: "! NEWER", known: "≈ KNOWN", should: "! SHOULD", pass: "✓ PASS", skip: "– SKIP" };
const NARROWING = ["cause", "requirement"];
const byId = (id) => document.getElementById(id);
const pooled = (place) => DATA.pool[place];
const pairs = (flat) => flat.flatMap((value, i) => (i % 2 ? [] : [[value, flat[i + 1]]]));
const remember = (address) => history.replaceState(null, "", address);

function unpackCheck(place) {
  const [requirement, level, status, known, detail, cause, ratio, limit] = pooled(place);
  return { requirement: pooled(requirement), level, status, known, detail: pooled(detail), cause: pooled(cause), ratio, limit };
}

function unpackResult([id, operation, n, digits, passes, others, outcome, command, log, picture], target, place) {
  const checks = pooled(others).map(unpackCheck);
  const failures = checks.filter((check) => check.status === "fail");
  const names = { name: pooled(id), operation: pooled(operation), outcome: pooled(outcome) };
  return { target, id, ...names, n, digits, passes, checks, failures, command, log, picture, outline: DATA.targets[target].outlines[place] };
}

const RESULTS = DATA.targets.flatMap((target, place) => target.results.map((row, i) => unpackResult(row, place, i)));
const findingOf = (target, cause) => DATA.targets[target].findings.find(([id]) => id === cause) ?? [];

function pictureOf(packed) {
  if (!packed) return "";
  const [caption, [axes, rows, magnified, agrees], ...parts] = packed.map(pooled);
  const [truth, answer, spectrum, shepard] = parts.map(pairs);
  return picturePlots({ caption, axes, rows, magnified, agrees, truth, answer, spectrum, shepard });
}

// Where the clipboard is not allowed, the code is selected, ready to be copied.
function copyable(pre) {
  const button = tag("button", { type: "button", class: "copy", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(pre.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(pre);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  const frame = tag("div", { class: "code" }, button);
  pre.replaceWith(frame);
  frame.append(pre);
  return frame;
}

function standingOn(result) {
  const binding = result.failures.filter((check) => check.level === "MUST");
  if (!binding.length) return result.outcome === "skip" ? "– Not judged." : "✓ Right.";
  return `✗ ${findingOf(result.target, binding[0].cause)[1] ?? binding[0].requirement}: ${binding[0].detail}`;
}

// Every target's map of one case. Maps of about one size share a frame, so that a difference in size shows.
function sideBySide({ id }) {
  const all = RESULTS.filter((result) => result.id === id);
  if (all.length < 2) return [];
  const sizes = all.filter((result) => result.outline).map((result) => result.outline[0]);
  const plots = all.map((result) => {
    const label = DATA.targets[result.target].label;
    if (!result.outline) return tag("figure", {}, tag("strong", {}, label), tag("figcaption", {}, `No map to draw. ${standingOn(result)}`));
    const [unit, steps] = [result.outline[0], Int8Array.from(atob(pooled(result.outline[1])), (byte) => byte.charCodeAt(0))];
    const frame = Math.max(...sizes.filter((size) => size <= 4 * unit)) * Math.max(...steps.map(Math.abs));
    return outlinePlot(label, pairs([...steps].map((step) => step * unit)), frame, standingOn(result));
  });
  const reasons = (DATA.differences[id] ?? []).map(pooled).map(([place, pair]) => {
    const [reason, why] = DATA.reasons[place];
    return tag("p", { class: "reason" }, tag("strong", {}, reason), ` (${pooled(pair)}). ${why}`);
  });
  const right = all.filter((result) => result.outline && result.failures.every((check) => check.level !== "MUST"));
  const same = !reasons.length && right.length > 1 && tag("p", { class: "reason" }, "The right maps do not differ.");
  const note = sizes.length && tag("p", { class: "note" }, "Axes 1 and 2 as returned. A large map is a sample, of the same objects for all.");
  return [tag("p", { class: "label" }, "Side by side"), ...reasons, same, tag("div", { class: "plots beside" }, ...plots), note];
}

function onFirstOpening(details, fill) {
  if (details.open) fill();
  else details.addEventListener("toggle", fill, { once: true });
}

function caseBody(result) {
  const facts = tag("dl");
  const fact = (name, ...text) => facts.append(tag("dt", {}, name), tag("dd", {}, ...text));
  for (const check of result.checks) {
    const verb = check.status === "skip" ? "Skipped" : check.known ? "Known to fail" : "Fails";
    const margin = check.ratio && check.limit && ` · ${short(check.ratio)} units of rounding; the limit is ${check.limit}`;
    fact(verb, tag("code", {}, check.requirement), ` ${check.level}: ${check.detail}`, margin && tag("span", { class: "meta" }, margin));
  }
  for (const cause of new Set(result.failures.map((check) => findingOf(result.target, check.cause)[1]))) if (cause) fact("Cause", cause);
  if (pooled(result.passes).length) fact("Passes", pooled(result.passes).map(pooled).join(", "));
  const entry = result.name.split("[")[0];
  const block = (label, text) => (text ? [tag("p", { class: "label" }, label), copyable(tag("pre", { tabindex: 0 }, text))] : []);
  return tag(
    "div",
    { class: "body" },
    Object.hasOwn(DATA.shows, entry) && tag("p", {}, DATA.shows[entry]),
    facts,
    pictureOf(result.picture),
    ...sideBySide(result),
    ...block("Reproduce it", pooled(result.command)),
    ...block("The target's log", pooled(result.log)),
  );
}

function caseRow(result) {
  const label = DATA.targets.length > 1 && DATA.targets[result.target].label;
  const meta = [label, result.operation, `n = ${result.n}`, result.digits !== null && `${result.digits.toFixed(1)} digits`];
  const summary = tag(
    "summary",
    {},
    tag("span", { class: `level ${result.outcome}` }, OUTCOMES[result.outcome]),
    tag("code", { class: "what" }, result.name),
    tag("span", { class: "meta" }, meta.filter(Boolean).join(" · ")),
  );
  const details = tag("details", {}, summary);
  onFirstOpening(details, () => details.append(caseBody(result)));
  return details;
}

// Returns the function that shows what an address asks for.
function setUpCases() {
  const controls = Object.fromEntries(["text", "target", "outcome"].map((name) => [name, byId(`filter-${name}`)]));
  const [list, more, count, narrow] = ["case-list", "case-more", "case-count", "filter-narrow"].map(byId);
  const rank = Object.keys(OUTCOMES);
  const ordered = [...RESULTS].sort((a, b) => rank.indexOf(a.outcome) - rank.indexOf(b.outcome));
  let matches = [];
  let only = null;

  function address(open) {
    const state = Object.entries(controls).map(([name, control]) => [name, control.value]);
    if (only) state.push([only.field, only.value]);
    if (open) state.push(["case", open.name], ["of", String(open.target)]);
    return `#cases?${new URLSearchParams(state.filter(([, value]) => value))}`;
  }

  function row(result) {
    const details = caseRow(result);
    details.firstChild.addEventListener("click", () => remember(address(!details.open && result)));
    return details;
  }

  function showMore(least = PAGE) {
    const rows = matches.slice(list.children.length, list.children.length + least).map(row);
    list.append(...rows);
    more.hidden = list.children.length === matches.length;
    const [shown, found, all] = [list.children, matches, RESULTS].map((items) => items.length.toLocaleString("en"));
    count.textContent = `${found} of ${all} results match${more.hidden ? "" : `; the first ${shown} are shown`}.`;
    return rows[0];
  }

  function filter() {
    const { text, target, outcome } = controls;
    const parts = text.value.toLowerCase().split(/\s+/).filter(Boolean);
    const mentions = (result, part) =>
      result.name.toLowerCase().includes(part) || result.failures.some((check) => check.requirement.includes(part));
    matches = ordered.filter(
      (result) =>
        (target.value === "" || result.target === Number(target.value)) &&
        (outcome.value === "failing" ? result.failures.length : ["", result.outcome].includes(outcome.value)) &&
        (!only || result.failures.some((check) => check[only.field] === only.value)) &&
        parts.every((part) => mentions(result, part)),
    );
    narrow.hidden = !only;
    narrow.textContent = only ? `Clear ${only.field}: ${only.value} ✕` : "";
    list.replaceChildren();
    showMore();
  }

  function refilter() {
    filter();
    remember(address());
  }

  for (const control of Object.values(controls)) control.addEventListener("input", refilter);
  more.addEventListener("click", () => showMore().firstChild.focus());
  narrow.addEventListener("click", () => {
    only = null;
    refilter();
    controls.text.focus();
  });
  filter();

  return (query) => {
    for (const [name, control] of Object.entries(controls)) control.value = query.get(name) ?? "";
    const field = NARROWING.find((name) => query.has(name));
    only = field ? { field, value: query.get(field) } : null;
    filter();
    const isAsked = (result) => result.name === query.get("case") && [null, String(result.target)].includes(query.get("of"));
    const place = matches.findIndex(isAsked);
    if (place >= PAGE) showMore(place + 1 - PAGE);
    if (place >= 0) list.children[place].open = true;
    (list.children[place] ?? byId("cases")).scrollIntoView();
  };
}

function setUpScales(choice) {
  const operations = new Set(DATA.targets.flatMap((target) => Object.keys(target.scales)));
  const draw = (list) => {
    const reach = Math.max(...list.flatMap(([, scales]) => scales.steps.map((step) => Math.abs(step.scale))));
    byId("scale-plots").replaceChildren(...list.map(([name, scales]) => scalePlot(name, scales, reach)));
  };
  choice.parentElement.hidden = DATA.targets.length === 1 || operations.size === 1;
  if (DATA.targets.length === 1) return draw(Object.entries(DATA.targets[0].scales));
  const show = () =>
    draw(DATA.targets.map((target) => [target.label, target.scales[choice.value]]).filter(([, scales]) => scales));
  choice.append(...[...operations].map((name) => tag("option", { value: name }, name)));
  choice.addEventListener("input", show);
  show();
}

for (const details of document.querySelectorAll(".finding")) {
  const { target, cause, case: name } = details.dataset;
  const isSmallest = (result) => result.target === Number(target) && result.name === name;
  const picture = () => findingOf(target, cause)[2] ?? RESULTS.find(isSmallest)?.picture;
  onFirstOpening(details, () => details.querySelector(".picture").append(pictureOf(picture())));
  details.firstElementChild.addEventListener("click", () => remember(details.open ? "#findings" : `#${details.id}`));
  details.querySelectorAll("pre").forEach(copyable);
}
for (const node of document.querySelectorAll(".powers")) {
  const parts = node.textContent.split(/\^([-±]?\d+)/);
  node.replaceChildren(...parts.map((part, i) => (i % 2 ? tag("sup", {}, part.replace("-", "−")) : part)));
}
if (byId("scale")) setUpScales(byId("scale-operation"));
const showCases = setUpCases();

function follow() {
  const [, place, query] = location.hash.match(/^#?([^?]*)(?:\?(.*))?$/s);
  if (place === "cases" && query !== undefined) return showCases(new URLSearchParams(query));
  const found = place.startsWith("finding/") && byId(place);
  for (let details = found; details; details = details.parentElement.closest("details")) details.open = true;
  if (found) found.scrollIntoView();
}
addEventListener("hashchange", follow);
// A link to the address that is shown already fires no event.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && follow());
follow();
