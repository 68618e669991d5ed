import { namesHidden } from "./fields.js";
import { byId, follow } from "./sync.js";

byId("hide").checked = namesHidden.get();
byId("hide").onchange = event => namesHidden.set(event.target.checked);

const folded = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
byId("search").oninput = ({ target }) => {
  for (const entry of document.querySelectorAll(".student")) {
    entry.hidden = !folded(entry.textContent).includes(folded(target.value.trim()));
  }
};

follow("", () => {});
