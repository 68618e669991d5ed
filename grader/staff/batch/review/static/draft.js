// One visit to the form of a mark, an override or a rubric item.
// A draft stays on the revision that the marker opened, so a later one is never replaced without their choice.

import { byId, save } from "./sync.js";

const { sheet, marker } = byId("review").dataset;

export class Draft {
  // `path` is the API path to save to. `verb` completes "Ann has just ... this".
  constructor(path, standing, verb = "changed") {
    Object.assign(this, { path, verb, base: standing, latest: standing, acknowledged: standing.seen });
    this.editor = standing.editor ?? crypto.randomUUID().replaceAll("-", "").slice(0, 12);
    // In a conflict, the form edits the marker's own side. The other offers stay until `settle` is called.
    const ownOffer = standing.status !== "changed" && standing.offers.find(offer => offer.place.startsWith(`${sheet},`));
    this.fields = structuredClone(ownOffer || standing.choice);
    const retained = new Set(standing.offers.flatMap(offer => offer.ids)).difference(new Set(this.fields.ids));
    this.seen = standing.seen.filter(id => !retained.has(id));
  }

  #isOwn = id => this.latest.origins[id]?.editor === this.editor;

  get #unacknowledged() {
    return this.latest.seen.filter(id => !this.acknowledged.includes(id) && !this.#isOwn(id));
  }

  // The standing to display. Its status is "updated" if someone else has saved since the draft was opened.
  get view() {
    const { latest, base } = this, authors = new Set(this.#unacknowledged.map(id => latest.origins[id].author));
    if (authors.size && !(latest.status === "conflict" && latest.offers.length)) {
      const names = [...authors].map(name => name === marker ? `${name}, in another tab,` : name).join(" and ");
      const problem = `${names} has just ${this.verb} this. Choose it to go on from there.`;
      return { ...latest, status: "updated", problem, offers: latest.offers.length ? latest.offers : [latest.choice] };
    }
    if (base.status !== "changed" || latest.offers.length || this.hasChosen) return latest;
    return { ...latest, problem: latest.problem || "Given earlier:", offers: base.offers };
  }

  // Returns the draft to continue with: this one, or a new one if nobody's save is involved.
  receive(standing) {
    this.latest = standing;
    return this.#unacknowledged.length || standing.seen.some(this.#isOwn) ? this : this.reopen();
  }

  reopen() {
    return new Draft(this.path, this.latest, this.verb);
  }

  // Lets later saves replace all rows of `standing`, which the marker has read.
  settle(standing) {
    this.seen = [...new Set([...this.seen, ...standing.seen])];
    this.acknowledged = [...this.acknowledged, ...standing.seen];
  }

  choose(standing) {
    this.settle(standing);
    this.hasChosen = true;
  }

  // `isComplete` says whether `fields` count for a grade. Only then do they replace a score to confirm.
  save(edit, isComplete) {
    if (isComplete && this.base.status === "changed") this.settle(this.base);
    const { seen, editor, fields } = this;
    save(this.path, { ...edit, seen, editor });
    if (!this.latest.seen.every(id => seen.includes(id) || this.#isOwn(id))) return;
    // Until the server answers, assume that the save was not stale.
    const status = isComplete ? "settled" : "open";
    this.latest = { ...this.latest, status, choice: fields, offers: [], problem: "", seen, editor };
  }
}
