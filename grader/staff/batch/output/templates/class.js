"use strict";
const FIRST_ROWS = 50;  // The style sheet hides the rest.
const EXERCISES = 2;  // The column.
const [section, search, choice, clear, more, shown, nobody] =
  ["students", "search", "exercise", "clear", "more", "shown", "nobody"].map(id => document.getElementById(id));
const body = section.querySelector("tbody");
const headers = [...section.querySelectorAll("thead th")];
const filters = [...document.querySelectorAll("[data-filter]")];
const plain = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const students = [...body.rows].map((row, place) => ({
  row,
  text: plain([row.cells[0].textContent, row.querySelector(".findings").textContent, row.dataset.ids].join(" ")),
  tags: row.dataset.tags.split(" "),
  scores: row.dataset.scores.split(" "),
  chosen: row.querySelector(".chosen"),
  // The rows come in order of name. A cell without a value gives NaN.
  values: [...row.cells].map((cell, column) => column ? parseFloat(cell.dataset.value) : place),
}));

// The tab keeps the view for the way back from a report. It goes by names, which outlast a new batch.
const view = {search: "", filter: "", exercise: "", column: 0, sign: 1, all: false};
function stored(action) {
  try { return action(sessionStorage); } catch { return null; }  // A browser may forbid it.
}

function change(changes) {
  Object.assign(view, changes);
  stored(storage => storage.setItem(location.pathname, JSON.stringify(view)));
  search.value = view.search;
  choice.value = view.exercise;
  if (choice.selectedIndex < 0) choice.value = "";
  sort(choice.selectedIndex - 1);
  showScores(choice.selectedIndex - 1);
  show(filters.find(button => button.dataset.caption === view.filter));
}

function sort(exercise) {
  const {column, sign} = view;
  const value = ({scores, values}) =>
    column === EXERCISES && exercise >= 0 ? parseFloat(scores[exercise]) : values[column];
  students.sort((a, b) =>
    isNaN(value(a)) - isNaN(value(b)) || sign * (value(a) - value(b)) || a.values[0] - b.values[0]);
  for (const header of headers) header.removeAttribute("aria-sort");
  headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

function showScores(exercise) {
  const {points} = choice.selectedOptions[0].dataset;
  headers[EXERCISES].firstChild.textContent = choice.value || "Exercises";
  for (const {chosen, scores} of students) chosen.textContent = exercise < 0 ? "" : `${scores[exercise]} / ${points}`;
}

function show(filter) {
  const words = plain(view.search).split(/\s+/);
  const found = students.filter(({text, tags}) =>
    (!filter || tags.includes(filter.dataset.filter)) && words.every(word => text.includes(word)));
  body.replaceChildren();
  for (const {row} of found) body.append(row);
  body.classList.toggle("all", view.all);
  const count = found.length.toLocaleString("en");
  shown.textContent = found.length < students.length ? `${count} of ${students.length.toLocaleString("en")}` : count;
  nobody.hidden = found.length > 0;
  more.hidden = view.all || found.length <= FIRST_ROWS;
  more.textContent = `Show all ${count}`;
  clear.hidden = !filter;
  clear.textContent = filter?.dataset.caption ?? "";
}

const byExercise = exercise => ({exercise, column: exercise ? EXERCISES : 0, sign: 1});
for (const button of filters) {
  button.addEventListener("click", () => {
    const {caption, exercise} = button.dataset;
    change({search: "", filter: caption, all: false, ...exercise && byExercise(exercise)});
    section.scrollIntoView();
    clear.focus({preventScroll: true});
  });
}
headers.forEach((header, column) =>
  header.addEventListener("click", () => change({column, sign: view.column === column ? -view.sign : 1})));
search.addEventListener("input", () => change({search: search.value, all: false}));
choice.addEventListener("change", () => change(byExercise(choice.value)));
clear.addEventListener("click", () => change({filter: "", all: false}));
more.addEventListener("click", () => change({all: true}));
for (const button of [...filters, ...section.querySelectorAll("button")]) button.disabled = false;
search.hidden = choice.hidden = false;
change(stored(storage => JSON.parse(storage.getItem(location.pathname))));
