// The page of a run: pictures on demand, the plots of scale, and the list of cases.

const PAGE = 25;
const OUTCOMES = { must: "✗ MUST", should: "! SHOULD", known: "≈ KNOWN", pass: "✓ PASS", skip: "– SKIP" };
const byId = (id) => document.getElementById(id);
const pooled = (place) => DATA.pool[place];
const pairs = (flat) => flat.flatMap((value, i) => (i % 2 ? [] : [[value, flat[i + 1]]]));

function unpackCheck(place) {
  const [requirement, level, status, known, detail, cause, ratio, limit] = pooled(place);
  return { requirement: pooled(requirement), level, status, known, detail: pooled(detail), cause: pooled(cause), ratio, limit };
}

function unpackResult([name, operation, n, digits, passes, others, judged, command, log, picture], target) {
  const checks = pooled(others).map(unpackCheck);
  const failures = checks.filter((check) => check.status === "fail");
  const unknown = failures.filter((check) => !check.known);
  let outcome = judged ? "pass" : "skip";
  if (unknown.some((check) => check.level === "MUST")) outcome = "must";
  else if (failures.length) outcome = unknown.length < failures.length ? "known" : "should";
  return { target, name: pooled(name), operation: pooled(operation), n, digits, passes, checks, failures, outcome, command, log, picture };
}

const RESULTS = DATA.targets.flatMap((target, place) => target.results.map((row) => unpackResult(row, place)));

function pictureOf(result) {
  if (!result?.picture) return "";
  const [caption, ...parts] = result.picture.map(pooled);
  const [truth, answer, spectrum, shepard] = parts.map(pairs);
  return picturePlots({ caption, truth, answer, spectrum, shepard }, "The target's map", true);
}

function onFirstOpening(details, fill) {
  if (details.open) fill();
  else details.addEventListener("toggle", fill, { once: true });
}

function caseBody(result) {
  const titles = new Map(DATA.targets[result.target].findings);
  const facts = tag("dl");
  const fact = (name, ...text) => facts.append(tag("dt", {}, name), tag("dd", {}, ...text));
  for (const check of result.checks) {
    const verb = check.status === "skip" ? "Skipped" : check.known ? "Known to fail" : "Fails";
    const margin = check.ratio && check.limit && ` · ${short(check.ratio)} units of rounding; the limit is ${check.limit}`;
    fact(verb, tag("code", {}, check.requirement), ` ${check.level}: ${check.detail}`, margin && tag("span", { class: "meta" }, margin));
  }
  for (const cause of new Set(result.failures.map((check) => titles.get(check.cause)))) if (cause) fact("Cause", cause);
  if (pooled(result.passes).length) fact("Passes", pooled(result.passes).map(pooled).join(", "));
  const entry = result.name.split("[")[0];
  const block = (label, text) => (text ? [tag("p", { class: "label" }, label), tag("pre", { tabindex: 0 }, text)] : []);
  return tag(
    "div",
    { class: "body" },
    Object.hasOwn(DATA.shows, entry) && tag("p", {}, DATA.shows[entry]),
    facts,
    pictureOf(result),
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

function setUpCases() {
  const [text, target, outcome, narrow] = ["text", "target", "outcome", "narrow"].map((name) => byId(`filter-${name}`));
  const [list, more, count] = ["list", "more", "count"].map((name) => byId(`case-${name}`));
  const rank = Object.keys(OUTCOMES);
  const ordered = [...RESULTS].sort((a, b) => rank.indexOf(a.outcome) - rank.indexOf(b.outcome));
  let matches = [];
  let only = null;

  function showMore() {
    const rows = matches.slice(list.children.length, list.children.length + PAGE).map(caseRow);
    list.append(...rows);
    more.hidden = list.children.length === matches.length;
    const [shown, found, all] = [list.children, matches, RESULTS].map((items) => items.length.toLocaleString("en"));
    count.textContent = `${found} of ${all} results match${more.hidden ? "" : `; the first ${shown} are shown`}.`;
    return rows[0];
  }

  function filter() {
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

  for (const control of [text, target, outcome]) control.addEventListener("input", filter);
  more.addEventListener("click", () => showMore().firstChild.focus());
  narrow.addEventListener("click", () => {
    only = null;
    filter();
    text.focus();
  });
  for (const link of document.querySelectorAll('main a[href="#cases"]')) {
    link.addEventListener("click", () => {
      const field = ["cause", "requirement"].find((name) => name in link.dataset);
      only = field ? { field, value: link.dataset[field] } : null;
      [text.value, target.value, outcome.value] = [link.dataset.text ?? "", link.dataset.target ?? "", ""];
      filter();
    });
  }
  filter();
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
  const isShown = (result) => result.target === Number(details.dataset.target) && result.name === details.dataset.case;
  onFirstOpening(details, () => details.querySelector(".picture").append(pictureOf(RESULTS.find(isShown))));
}
for (const node of document.querySelectorAll(".powers")) {
  const parts = node.textContent.split(/\^([-±]?\d+)/);
  node.replaceChildren(...parts.map((part, i) => (i % 2 ? tag("sup", {}, part.replace("-", "−")) : part)));
}
if (byId("scale")) setUpScales(byId("scale-operation"));
setUpCases();
