// Keeps a page and the server in step. A change waits in the browser's storage until the server has
// saved it, so it outlives a closed tab and a server that was killed.

import { element } from "./fields.js";

const { root, outbox } = document.getElementById("review").dataset;
const PREFIX = `treegrade ${outbox} `;
const POLL = 2000;
const AWAY = "The server does not answer. Start `treegrade review` again and open its new address: "
  + "your changes wait in this browser, and are saved then.";

export const byId = id => document.getElementById(id);
export const get = path => fetch(`${root}/${path}`);

let source, apply, timer, isBusy = false, isWanted = false, changes = 0;
let lastNews, connectionError = "", refused = "", wasLastSaveRefused = false, isUnconfirmed = false;

function waiting() {
  const keys = Object.keys(localStorage).filter(key => key.startsWith(PREFIX));
  const entries = keys.map(key => ({ key, text: localStorage.getItem(key) })).filter(each => each.text);
  return entries.map(each => ({ ...each, ...JSON.parse(each.text) })).sort((a, b) => a.time - b.time);
}

// A change supersedes only its own editor's waiting one, because tabs share the storage.
export function save(path, edit) {
  localStorage.setItem(`${PREFIX}${path} ${edit.editor}`, JSON.stringify({ path, edit, time: Date.now() }));
  changes += 1;
  [isUnconfirmed, wasLastSaveRefused] = [true, false];
  showSaveStatus();
  sync();
}

// Asks `path` for the standings, now and from time to time.
export function follow(path, onNews) {
  [source, apply] = [path, onNews];
  sync();
}

// Returns the label and its CSS class.
function getSaveStatus() {
  const count = waiting().length, unsaved = document.querySelector("[data-unsaved]")?.dataset.unsaved;
  if (connectionError) return [count ? `${count} not saved` : connectionError === AWAY ? "Not connected" : "Error", "bad"];
  if (unsaved || wasLastSaveRefused) return [unsaved ?? "Not saved", "bad"];
  if (count || isUnconfirmed) return ["Saving", ""];
  if (!lastNews) return ["", ""];
  if (Object.keys(lastNews.conflicts).length) return ["Conflict", "bad"];
  return lastNews.totals.failure ? [lastNews.totals.failure, "bad"] : ["Saved", "good"];
}

export function showSaveStatus() {
  [byId("saving").textContent, byId("saving").className] = getSaveStatus();
  byId("trouble").textContent = connectionError || refused;
  byId("trouble").hidden = !(connectionError || refused);
}

function showNews({ totals, conflicts }) {
  byId("totals").textContent = totals.message;
  byId("totals").classList.toggle("bad", Boolean(totals.failure));
  if (JSON.stringify(conflicts) === JSON.stringify(lastNews?.conflicts)) return;
  const links = Object.entries(conflicts).map(([path, label]) => element("a", { href: `${root}/${path}` }, label));
  byId("conflicts").replaceChildren("Your change conflicts with another save, and neither counts until you choose:", ...links);
  byId("conflicts").hidden = !links.length;
}

async function failure(response) {
  return new Error(response.status === 403 ? AWAY : await response.text());
}

async function send({ key, text, path, edit }) {
  const response = await fetch(`${root}/api/${path}`, { method: "PUT", body: JSON.stringify(edit) });
  if (response.status === 400 || response.status === 404) {
    refused = `Not saved: ${await response.text()} It said: ${edit.value ?? ""} ${edit.comment}`;
    wasLastSaveRefused = true;
  } else if (!response.ok) {
    throw await failure(response);
  }
  if (localStorage.getItem(key) === text) localStorage.removeItem(key);
}

async function sync() {
  isWanted = isBusy;
  if (isBusy) return;
  isBusy = true;
  clearTimeout(timer);
  try {
    // Tabs share the storage, and one must not send an older change after another's newer one.
    await navigator.locks.request(PREFIX, async () => {
      for (let next; ([next] = waiting()).length;) await send(next);
    });
    const before = waiting().length ? null : changes, response = await get(`api/${source}`);
    if (!response.ok) throw await failure(response);
    const news = await response.json();
    showNews(news);
    [lastNews, connectionError] = [news, ""];
    if (changes === before) { // Else they are older than what the marker has done since.
      isUnconfirmed = false;
      apply(news);
    }
  } catch (error) {
    connectionError = error instanceof TypeError ? AWAY : error.message;
    byId("totals").textContent = "";
  }
  showSaveStatus();
  isBusy = false;
  timer = setTimeout(sync, isWanted ? 0 : POLL);
}
