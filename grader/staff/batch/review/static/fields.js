// What marks, overrides and rubric items have in common on a page.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const round = number => Math.round(number * 100) / 100;

// null if the field is empty, and NaN if it holds no number in the range.
export function numberIn(field, low, high) {
  const text = field.value.trim().replace(",", ".").replace("\u2212", "-");
  const number = /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
  const value = text === "" ? null : number >= low && number <= high ? round(number) : NaN;
  field.setAttribute("aria-invalid", Number.isNaN(value));
  return value;
}

// Unless `isForced`, leaves alone a field that has the focus or holds unsaved text.
export function fill(field, value, isForced) {
  if (!isForced && (document.activeElement === field || field.dataset.unsaved)) return;
  field.value = value ?? "";
  field.removeAttribute("aria-invalid");
  delete field.dataset.unsaved;
}

export function showOffers(place, standing, describe, onChoose) {
  const state = JSON.stringify([standing.problem, standing.offers, standing.seen, standing.status]);
  if (place.dataset.state === state) return; // Drawing it again would take the focus away.
  place.dataset.state = state;
  const describeSource = ({ ids, place }) => [...new Set([standing.origins[ids[0]]?.author, place])].filter(Boolean).join(": ");
  const buttons = standing.offers.map(offer => element(
    "button", { onclick: () => onChoose(offer, standing) },
    describe(offer), element("span", { className: "aside" }, describeSource(offer)),
  ));
  place.replaceChildren(...(standing.problem ? [element("div", { className: "offer" }, standing.problem, ...buttons)] : []));
}

// Calls `act` for a key that is pressed outside any field. It returns whether the key meant something.
export function onKeys(act) {
  document.addEventListener("keydown", event => {
    if (event.key === "Escape") return document.activeElement.blur();
    if (event.target.matches("input, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (act(event)) event.preventDefault();
  });
}

export const namesHidden = {
  get: () => localStorage.getItem("treegrade-hide-names") === "true",
  set: isHidden => localStorage.setItem("treegrade-hide-names", isHidden),
};
