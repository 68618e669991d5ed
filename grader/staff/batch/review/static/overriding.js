import { Draft } from "./draft.js";
import { fill, onKeys, showOffers } from "./fields.js";
import { bindScoreField } from "./score_field.js";
import { byId, follow, showSaveStatus } from "./sync.js";

const WITHDRAWAL = { value: null, comment: "", place: "", ids: [] };
const student = encodeURIComponent(byId("overriding").dataset.student);

// Brings the file that defines an exercise into view, where the code has a pane beside the form.
function showCode(exercise) {
  const pane = byId("work"), definition = new RegExp(`^\\s*(def|class|function)\\b.*\\b${exercise}\\b`, "mi");
  const file = [...pane.querySelectorAll(".code")].find(each => definition.test(each.textContent))?.parentElement;
  if (file) pane.scrollTop += file.getBoundingClientRect().top - pane.getBoundingClientRect().top;
}

function line(row) {
  const { exercise, work } = row.dataset, limit = Number(row.dataset.limit);
  const [value, reason] = row.querySelectorAll("input");
  let draft;

  function change(changes) {
    const { value, comment } = Object.assign(draft.fields, changes);
    draft.save({ value, comment, out_of: limit, work }, value !== null && comment.trim() !== "");
    showRow();
  }

  function choose(offer, standing) {
    if (standing.status === "updated") {
      draft = draft.reopen();
    } else {
      draft.choose(standing);
      change(offer);
    }
    showRow(true);
  }

  function showRow(isForced) {
    const { view, fields } = draft, offers = [...view.offers, ...(view.status === "changed" ? [WITHDRAWAL] : [])];
    showOffers(row.querySelector(".offers"), { ...view, offers }, describeOffer, choose);
    row.querySelector(".group-note").textContent = view.note;
    fill(value, fields.value, isForced);
    fill(reason, fields.comment, isForced);
    showSaveStatus();
  }

  bindScoreField(value, {
    getDraft: () => draft, getLimit: () => limit,
    setScore: score => change({ value: score }), restore: fields => change({ value: fields.value }),
  });
  reason.oninput = () => change({ comment: reason.value });
  row.addEventListener("focusin", () => showCode(exercise));
  return ({ standings, scores, works, limits }) => {
    const isOutdated = works[exercise] !== work || limits[exercise] !== limit;
    value.disabled = reason.disabled = isOutdated;
    if (isOutdated) {
      byId("outdated").hidden = false;
      return;
    }
    row.querySelector(".score").textContent = scores[exercise] ?? "\u2013";
    const before = JSON.stringify(draft?.fields);
    draft = draft?.receive(standings[exercise]) ?? new Draft(`override/${student}/${exercise}`, standings[exercise]);
    showRow(JSON.stringify(draft.fields) !== before);
  };
}

function describeOffer(offer) {
  return offer === WITHDRAWAL ? "Withdraw it" : [offer.value ?? "No score", offer.comment].filter(text => text !== "").join(": ");
}

const lines = [...document.querySelectorAll(".override")].map(line);
follow(`override/${student}`, news => lines.forEach(show => show(news)));
onKeys(({ key }) => {
  const link = [...document.querySelectorAll("a[data-key]")].find(each => each.dataset.key === key.toLowerCase());
  link?.click();
  return Boolean(link);
});
