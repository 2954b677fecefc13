"use strict";
// The list of episodes and the dialog. A control only changes the address, and `follow` makes the page match it.

const PAGE = 50;
const byId = (id) => document.getElementById(id);
const form = byId("filters");
const dialog = byId("episode");
const count = (number) => Number(number).toLocaleString("en");
const runNames = new Map([...form.elements.run.options].map((option) => [option.value, option.text]));
const episodesByKey = new Map();
let view = null;
let matching = [];
let inDialog = null;
let typing = false; // One search is one entry in the history, however many keys it takes.

async function unpack(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function go(changes, { replace = false } = {}) {
  const address = addressOf({ ...view, section: "episodes", ...changes });
  if (replace || address === location.hash) history.replaceState("visited", "", address);
  else history.pushState("visited", "", address);
  follow();
}

function follow() {
  view = viewOf(location.hash, episodesByKey);
  for (const control of FILTERS) {
    const value = view.filters[control.name] ?? "";
    if (control.value !== value) control.value = value;
  }
  matching = filtered(view.filters);
  if (matching.includes(view.episode)) view.page = Math.floor(matching.indexOf(view.episode) / PAGE) + 1;
  if (view.page > 1 && (view.page - 1) * PAGE >= matching.length) {
    view.unknown.push(`page ${view.page}`);
    view.page = 1;
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.href = addressOf({ ...view, section: link.dataset.section, episode: null });
  }
  byId("notice").hidden = view.unknown.length === 0;
  byId("notice").textContent = `This report has no ${view.unknown.join(" and no ")}. The link may be to another report.`;
  list();
  if (view.episode) openDialog(view.episode);
  else closeDialog();
}

function filtered({ search = "", ...chosen }) {
  const words = search.toLowerCase().split(/\s+/);
  const wanted = Object.entries(chosen).filter(([, value]) => value);
  const hasValues = (episode) => wanted.every(([name, value]) => episode[name] === value);
  const hasWords = (episode) => words.every((word) => episode.words.includes(word));
  return [...episodesByKey.values()].filter((episode) => hasValues(episode) && hasWords(episode));
}

function list() {
  const start = (view.page - 1) * PAGE;
  const rows = matching.slice(start, start + PAGE).map(row);
  byId("list").replaceChildren(...rows);
  byId("count").textContent = rows.length
    ? `${count(start + 1)}–${count(start + rows.length)} of ${count(matching.length)}`
    : "No episode matches.";
  byId("back").disabled = view.page === 1;
  byId("forward").disabled = start + PAGE >= matching.length;
}

function row(episode) {
  const link = make("a", episode.task);
  link.id = `link-${episode.key}`;
  link.href = addressOf({ ...view, section: "episodes", episode });
  const figures = ["seed", "attempt", "steps", "gas", "time", "cost"].map((name) => {
    const cell = make("td.number", episode[name]);
    cell.dataset.label = name;
    return cell;
  });
  const detail = episode.detail.replace(/\b(0x\w{4})\w{32}(\w{4})\b/g, "$1…$2"); // A whole address would fill the cell.
  const failed = make("div.clip", episode.failure ? [make("span.tag", episode.failure), " "] : [], detail);
  failed.title = episode.detail;
  return make(
    "tr",
    make("td.task", link),
    make("td", make(`span.tag.${episode.outcome}`, episode.outcome), episode.reward ? make("small", episode.reward) : null),
    make("td.name", runNames.get(episode.run)),
    figures,
    make("td.failed.dim", failed),
  );
}

async function openDialog(episode) {
  const story = (await unpack(`stories-${episode.chunk}`))[episode.place];
  if (view.episode !== episode) return;
  const at = matching.indexOf(episode);
  const facts = [runNames.get(episode.run), `seed ${episode.seed}`, `attempt ${episode.attempt}`, episode.track, episode.difficulty];
  byId("title").replaceChildren(episode.task, " ", make(`span.tag.${episode.outcome}`, episode.outcome));
  byId("story").replaceChildren(make("div", make("p.dim", facts.join(" · ")), make("code.dim", episode.record), ...tell(episode, story)));
  byId("previous").disabled = at <= 0;
  byId("next").disabled = at < 0 || at === matching.length - 1;
  inDialog = episode;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function closeDialog() {
  if (!inDialog) return;
  const link = byId(`link-${inDialog.key}`);
  inDialog = null;
  dialog.close();
  link?.focus();
}

function scrollToSection() {
  if (view.section) byId(view.section).scrollIntoView();
}

function onAddressChange() {
  const isNew = history.state === null; // The browser itself scrolls to where it was in an entry that it has visited.
  history.replaceState("visited", "");
  typing = false;
  follow();
  if (isNew && !view.episode) scrollToSection();
}

function onFilterChange(event) {
  const isSearch = event.target.name === "search";
  go({ filters: Object.fromEntries(new FormData(form)), page: 1 }, { replace: isSearch && typing });
  typing = isSearch;
}

function stepThrough(step) {
  const episode = matching[matching.indexOf(view.episode) + step];
  if (episode) go({ episode, page: Math.floor(matching.indexOf(episode) / PAGE) + 1 }, { replace: true });
}

function turnPage(step) {
  go({ page: view.page + step });
  scrollToSection();
}

async function start() {
  for (const episode of await unpack("rows")) {
    episode.key = [episode.task, episode.seed, episode.attempt, episode.run].join(".");
    episode.words = [episode.task, episode.failure, episode.detail, episode.findings].join(" ").toLowerCase();
    episodesByKey.set(episode.key, episode);
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", onFilterChange);
  form.addEventListener("focusout", () => (typing = false));
  byId("back").addEventListener("click", () => turnPage(-1));
  byId("forward").addEventListener("click", () => turnPage(1));
  byId("previous").addEventListener("click", () => stepThrough(-1));
  byId("next").addEventListener("click", () => stepThrough(1));
  byId("close").addEventListener("click", () => go({ episode: null }));
  dialog.addEventListener("close", () => {
    if (inDialog && !dialog.open) go({ episode: null }); // The reader pressed Escape.
  });
  document.addEventListener("click", (event) => {
    if (event.target.closest("a")?.href === location.href) scrollToSection(); // Such a link changes no address.
  });
  addEventListener("hashchange", onAddressChange);
  history.replaceState("visited", "");
  follow();
  scrollToSection();
}

for (const cell of document.querySelectorAll("[data-level]")) cell.style.setProperty("--level", `${cell.dataset.level}%`);
start();
