// The input for a mark or an override. A mistyped number leaves the saved score as it was.

import { numberIn } from "./fields.js";
import { showSaveStatus } from "./sync.js";

// `setScore` saves a number or null, and `restore` saves earlier fields of the draft.
export function bindScoreField(input, { getDraft, getLimit, setScore, restore }) {
  let entry = null; // From the first keystroke until the marker leaves the field or presses Enter.

  function setUnsaved(message) {
    if (message) input.dataset.unsaved = message; else delete input.dataset.unsaved;
    showSaveStatus();
  }

  input.addEventListener("beforeinput", () => {
    const { fields, view } = getDraft();
    entry ??= { fields: structuredClone(fields), view };
    // A number settles only a conflict that was displayed before its first digit.
    if (input.selectionEnd - input.selectionStart === input.value.length) entry.view = view;
  });

  input.addEventListener("input", () => {
    entry ??= { fields: structuredClone(getDraft().fields), view: getDraft().view };
    const value = numberIn(input, 0, getLimit());
    if (Number.isNaN(value)) {
      if (entry.hasSaved) restore(entry.fields); // Otherwise the 2 of a mistyped 25 would stay.
      entry.hasSaved = false;
      setUnsaved(`Not saved: type a number from 0 to ${getLimit()}`);
    } else if (value === null || entry.view.offers.length) {
      setUnsaved("Not saved: press Enter"); // `restore` could not bring back the offers that this replaces.
    } else {
      entry.hasSaved = true;
      setUnsaved("");
      setScore(value);
    }
  });

  function commit() {
    const finished = entry;
    entry = null;
    if (!finished || !input.dataset.unsaved) return;
    const value = numberIn(input, 0, getLimit());
    if (Number.isNaN(value)) return;
    if (value !== null && !["updated", "changed"].includes(finished.view.status)) getDraft().settle(finished.view);
    setUnsaved("");
    setScore(value);
  }

  input.addEventListener("keydown", ({ key }) => { if (key === "Enter") commit(); });
  input.addEventListener("blur", commit);
  addEventListener("pagehide", commit);
}
