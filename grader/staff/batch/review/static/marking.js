// Marks one question, an answer at a time.

import { Draft } from "./draft.js";
import { fill, namesHidden, onKeys, round, showOffers } from "./fields.js";
import { Rubric, describeItem } from "./rubric.js";
import { bindScoreField } from "./score_field.js";
import { byId, follow, get, showSaveStatus } from "./sync.js";

const { exercise } = byId("marking").dataset;
const LABELS = {
  open: "TO MARK", settled: "MARKED", conflict: "CONFLICT", changed: "TO CONFIRM", updated: "JUST MARKED", gone: "REPLACED",
};
const GONE = {
  status: "gone", choice: { value: null, comment: "", items: [], start: null, ids: [] }, offers: [], seen: [], origins: {},
  problem: "A later batch has replaced this answer, or dealt it to another share. It takes no mark here. N goes on.",
};
const AHEAD = 2; // Answers that are fetched before they are asked for.

let standings = {}, order = [], outOf, scoring, digest, draft;
let asked; // The last request for the answer's pane.
const pages = new Map();
const rubric = new Rubric(exercise, toggle, () => showForm());

const total = items => items.reduce((sum, key) => sum + rubric.points(key), 0);
const markOf = ({ value, items, start }) =>
  items.length && start !== null ? round(Math.min(Math.max(start + total(items), 0), outOf)) : value;

function page(wanted) {
  const path = `answer/${exercise}/${wanted}${namesHidden.get() ? "?hidden" : ""}`;
  if (!pages.has(path)) {
    pages.set(path, get(path).then(async response => response.ok ? response.text() : Promise.reject()).catch(() => {
      pages.delete(path);
      return null;
    }));
  }
  return pages.get(path);
}

function nextUnmarked(from = digest) {
  const place = order.indexOf(from) + 1;
  return [...order.slice(place), ...order.slice(0, place)].find(each => standings[each].status !== "settled");
}

async function open(wanted) {
  if (!wanted) return;
  digest = wanted;
  history.replaceState(null, "", `#${digest}`);
  rubric.close();
  setDraft(new Draft(`mark/${exercise}/${digest}`, standings[digest], "marked"), true);
  await showAnswer();
  for (let step = 0, ahead = digest; step < AHEAD && (ahead = nextUnmarked(ahead)); step++) page(ahead);
  page(order[order.indexOf(digest) + 1] ?? digest);
}

async function showAnswer() {
  const request = asked = { page: page(digest) }, pane = byId("answer");
  pane.replaceChildren(); // A mark must never be given beside the last student's answer.
  delete pane.dataset.digest;
  byId("hide").setAttribute("aria-pressed", namesHidden.get());
  const html = await request.page;
  if (request !== asked) return; // Since then the marker has gone on, or hidden the names.
  asked.hasFailed = html === null;
  pane.innerHTML = html ?? "<p>This answer cannot be fetched now, so it takes no mark.</p>";
  pane.scrollTop = 0;
  if (html !== null) pane.dataset.digest = digest;
}

function setDraft(next, isForced) {
  next.fields.outOf ??= outOf; // The points that the draft's mark was given out of.
  const hasChanged = JSON.stringify(next.fields) !== JSON.stringify(draft?.fields);
  draft = next;
  showForm(isForced || hasChanged);
}

const getStart = direction => direction === "add" ? 0 : outOf;

function describeScoring({ items, scoring: own }) {
  const rule = scoring === "add" ? "Adding: items count up from 0." : `Deducting: items count down from ${outOf}.`;
  if (!items.length || own === scoring) return rule;
  return `${rule} This mark was given from ${getStart(own)}, and keeps that until its items are removed.`;
}

function describe(offer) {
  const items = offer.items.map(key => rubric.items[key] ? describeItem(rubric.items[key].choice) : key);
  return [offer.value === null ? "No mark" : `${offer.value} points`, ...items, offer.comment].filter(Boolean).join("\n");
}

function showForm(isForced) {
  const { view: standing, fields } = draft;
  const done = order.filter(each => standings[each].status === "settled").length;
  const place = `Answer ${order.indexOf(digest) + 1 || "\u2013"} of ${order.length}`;
  byId("position").textContent = `${place}; ${done === order.length ? "all " : ""}${done} marked`;
  Object.assign(byId("progress"), { max: order.length, value: done });
  Object.assign(byId("status"), { className: `badge ${standing.status}`, textContent: LABELS[standing.status] });
  byId("out-of").textContent = `of ${outOf}`;
  showOffers(byId("offers"), standing, describe, choose);
  byId("scoring").textContent = describeScoring(fields);
  rubric.show(fields.items);
  fill(byId("mark"), markOf(fields), isForced);
  fill(byId("comment"), fields.comment, isForced);
  showSaveStatus();
}

// By default a new score is out of the present points. A comment alone confirms no mark whose points have changed.
function change(changes) {
  if (standings[digest] === GONE || asked.hasFailed) return showForm(true);
  const fields = Object.assign(draft.fields, "value" in changes && { outOf }, changes);
  const { value, comment, items, start } = fields;
  const edit = { value, comment, items, start, scoring: items.length ? fields.scoring : "", out_of: fields.outOf };
  draft.save(edit, markOf(fields) !== null);
  standings[digest] = draft.latest;
  showForm();
}

function choose(offer, standing) {
  if (standing.status === "updated") return setDraft(draft.reopen(), true);
  draft.choose(standing);
  const fits = offer.start === null || offer.value <= outOf;
  change({ ...offer, start: fits ? offer.start : outOf });
  showForm(true);
}

function toggle(key) {
  if (!key) return;
  const { fields } = draft, direction = fields.items.length ? fields.scoring : scoring;
  const items = fields.items.includes(key) ? fields.items.filter(each => each !== key) : [...fields.items, key];
  const start = fields.items.length ? fields.start ?? round(fields.value - total(fields.items)) : getStart(direction);
  change({ items, scoring: direction, value: null, start: items.length ? start : null });
  showForm(true);
}

function give(value) {
  const { items, scoring: direction } = draft.fields;
  if (!items.length) return change({ value, start: null });
  change({ value: null, start: value === null ? getStart(direction) : round(value - total(items)) });
}

// Like a typed mark, it settles a conflict, but only one that was there when the answer was opened.
function giveWithoutItems(value) {
  draft.settle(draft.base);
  change({ value, items: [], start: null });
  showForm(true);
}

function focus(id) {
  byId(id).focus();
  if (id === "mark") byId(id).select();
}

const step = by => open(order[order.indexOf(digest) + by]);
const onward = () => nextUnmarked() ? open(nextUnmarked()) : byId("answer").focus();
const ACTIONS = {
  j: () => step(1), arrowright: () => step(1), k: () => step(-1), arrowleft: () => step(-1), n: onward,
  f: () => giveWithoutItems(outOf), z: () => giveWithoutItems(0),
  m: () => focus("mark"), c: () => focus("comment"), a: () => rubric.edit(),
  o: () => byId("offers").querySelector("button")?.focus(),
  h: () => { namesHidden.set(!namesHidden.get()); showAnswer(); },
  s: () => byId("source").setAttribute("aria-pressed", byId("answer").classList.toggle("as-typed")),
};

onKeys(event => {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code), action = ACTIONS[event.key.toLowerCase()];
  if (!digest || !(action || digit)) return false;
  if (event.repeat && !action) return true; // A key held too long would take its item back.
  const key = digit && rubric.keyAt((Number(digit[1]) + 9) % 10);
  // On some keyboards digits need Shift, and then they toggle too.
  if (action) action(); else if (key && event.shiftKey && event.key !== digit[1]) rubric.edit(key); else toggle(key);
  return true;
});
for (const button of document.querySelectorAll("button[data-key]")) button.onclick = ACTIONS[button.dataset.key];

bindScoreField(byId("mark"), { getDraft: () => draft, getLimit: () => outOf, setScore: give, restore: change });
byId("mark").addEventListener("keydown", ({ key, target }) => { if (key === "Enter" && !target.dataset.unsaved) onward(); });
addEventListener("hashchange", () => open(order.find(each => each === location.hash.slice(1))));
byId("comment").oninput = () => change({ comment: byId("comment").value });

follow(`mark/${exercise}`, news => {
  ({ standings, outOf, scoring } = news);
  order = Object.keys(standings);
  rubric.take(news.rubric);
  byId("form").hidden = !digest && !order.length;
  if (!digest && !order.length) return byId("answer").replaceChildren("There is no answer to mark.");
  if (!digest) return open([location.hash.slice(1), nextUnmarked(), order[0]].find(each => order.includes(each)));
  // The page never moves by itself, or the keys being typed would land on another answer.
  standings[digest] ??= GONE;
  if (asked.hasFailed) showAnswer();
  setDraft(draft.receive(standings[digest]));
});
