// The list of rubric items, and the form that adds or changes one.

import { Draft } from "./draft.js";
import { element, fill, numberIn, showOffers } from "./fields.js";
import { byId } from "./sync.js";

const NEW_ITEM = { status: "open", choice: { value: null, comment: "", ids: [] }, offers: [], seen: [], origins: {} };
const signed = points => points > 0 ? `+${points}` : `${points}`.replace("-", "\u2212");
export const describeItem = choice => `${signed(choice.value)} ${choice.comment}`;

export class Rubric {
  items = {};

  // `onToggle` gets an item's key, and `onChange` is called when an item's points may have changed.
  constructor(exercise, onToggle, onChange) {
    Object.assign(this, { exercise, onToggle, onChange });
    byId("item").onsubmit = event => {
      event.preventDefault();
      const value = numberIn(byId("item-points"), -1e6, 1e6), { key, standing } = this.editing;
      if (!Number.isFinite(value)) return byId("item-points").focus();
      this.define(key, { value, comment: byId("item-comment").value }, standing);
      this.close();
      if (standing === NEW_ITEM) onToggle(key);
    };
    byId("item").onkeydown = ({ key }) => { if (key === "Escape") this.close(); };
  }

  // A digit keeps its item, wherever another marker's new one comes in the sheets.
  take(items) {
    const keys = [...Object.keys(this.items), ...Object.keys(items)].filter(key => Object.hasOwn(items, key));
    this.items = Object.fromEntries(keys.map(key => [key, items[key]]));
  }

  points = key => this.items[key]?.choice.value ?? 0;
  keyAt = index => Object.keys(this.items)[index];

  edit(key) {
    const standing = this.items[key] ?? NEW_ITEM;
    this.editing = { key: key ?? `item-${crypto.randomUUID().slice(0, 8)}`, standing };
    fill(byId("item-points"), standing.choice.value, true);
    fill(byId("item-comment"), standing.choice.comment, true);
    byId("item").hidden = false;
    byId("item-points").focus();
    byId("item-points").select();
  }

  close() {
    byId("item").hidden = true;
    byId("answer").focus();
  }

  // Replaces the revision in `standing`, which the marker had before them, and no later one.
  define(key, { value, comment }, standing) {
    const draft = new Draft(`item/${this.exercise}/${key}`, standing);
    Object.assign(draft.fields, { value, comment });
    draft.choose(standing);
    draft.save({ value, comment }, true);
    this.items[key] = draft.latest;
    this.onChange();
  }

  show(chosen) {
    const state = JSON.stringify(this.items);
    if (state !== this.drawn) byId("rubric").replaceChildren(...Object.keys(this.items).map(this.line));
    this.drawn = state;
    for (const toggle of byId("rubric").querySelectorAll(".toggle")) {
      toggle.setAttribute("aria-pressed", chosen.includes(toggle.value));
    }
  }

  line = (key, index) => {
    const item = this.items[key], offers = element("div");
    showOffers(offers, item, describeItem, (offer, standing) => this.define(key, offer, standing));
    const toggle = element(
      "button", { className: "toggle", value: key, onclick: () => this.onToggle(key) },
      index < 10 ? element("kbd", {}, (index + 1) % 10) : "", element("b", {}, signed(item.choice.value)), item.choice.comment,
    );
    return element("li", {}, toggle, element("button", { className: "edit", onclick: () => this.edit(key) }, "Edit"), offers);
  };
}
