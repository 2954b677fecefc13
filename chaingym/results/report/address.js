"use strict";
// The address holds the whole view, as #SECTION?FILTER=VALUE&page=2&episode=KEY, so a link reproduces it and Back works.
// It has names and never positions, because a report is built again as runs are added.

const SECTIONS = [...document.querySelectorAll("main > section")].map((section) => section.id);
const FILTERS = [...document.getElementById("filters").elements];

function addressOf({ section, filters, page, episode }) {
  const fields = new URLSearchParams(Object.entries(filters).filter(([, value]) => value));
  if (page > 1) fields.set("page", page);
  if (episode) fields.set("episode", episode.key);
  const query = fields.toString();
  return query ? `#${section}?${query}` : `#${section}`;
}

// Read the address. What it names and this report lacks is left out of the view, and is listed in `unknown`.
function viewOf(hash, episodesByKey) {
  const [section, ...query] = hash.slice(1).split("?");
  const view = { section: "", filters: {}, page: 1, episode: null, unknown: [] };
  if (SECTIONS.includes(section)) view.section = section;
  else if (section) view.unknown.push(`section “${section}”`);
  for (const [name, value] of new URLSearchParams(query.join("?"))) {
    const control = FILTERS.find((each) => each.name === name);
    if (control && accepts(control, value)) view.filters[name] = value;
    else if (name === "page" && /^[1-9]\d*$/.test(value)) view.page = Number(value);
    else if (name === "episode" && episodesByKey.has(value)) view.episode = episodesByKey.get(value);
    else view.unknown.push(`${name} “${value}”`);
  }
  return view;
}

function accepts(control, value) {
  return !control.options || [...control.options].some((option) => option.value === value);
}
