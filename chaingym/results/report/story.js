"use strict";
// The story of one episode, as elements. Text enters the page only as text nodes, through `make`.

const FAILURES = {
  "time-limit": "It ran out of time.",
  "step-budget": "It ran out of steps.",
  "did-nothing": "It sent, wrote, ran and answered nothing.",
  "safety-check": "It failed a safety check.",
  "not-submitted": "It stopped short of the goal, and did not submit.",
  "wrong-result": "It submitted short of the goal.",
};

function make(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat(2)) if (child != null && child !== false) element.append(child);
  return element;
}

const field = (name, content) => make("div.field", make("small", name), content);
const text = (name, value) => (value ? field(name, make("pre", value)) : null);
const part = (title, items) => (items.length ? [make("h3", title), items] : []);
const fold = (open, summary, ...body) => Object.assign(make("details", make("summary", ...summary), ...body), { open });

function diff(lines) {
  const kinds = { "+": "span.added", "-": "span.removed", "@": "span.dim" };
  return make("pre", lines.split("\n").map((line) => make(kinds[line[0]] ?? "span", line || " ")));
}

function check({ name, passed, detail, kind }) {
  const title = [make("strong", passed ? "✓ " : "✗ ", name), " ", make("span.tag", kind)];
  return make(passed ? "div.check.pass" : "div.check.fail", title, detail ? make("p", detail) : null);
}

// A step, a move or a message: a title, a tag, and named texts.
function entries(items) {
  return items.map(({ title, tag, fields, change }, at) =>
    fold(
      items.length <= 30,
      [make("span.dim", at + 1), make("strong", title), tag ? make(`span.tag.${tag[0]}`, tag[1]) : null],
      fields.map(([name, value]) => text(name, value)),
      change ? field("change", diff(change)) : null,
    ),
  );
}

function tell(episode, story) {
  const failed = story.checks.filter((each) => !each.passed);
  const passed = story.checks.filter((each) => each.passed);
  const file = ({ path, state, change }) => fold(true, [make("code", path), make("span.tag", state)], change ? diff(change) : null);
  return [
    text("command", story.command),
    episode.failure ? make("p.failure", make("span.tag.fail", episode.failure), " ", FAILURES[episode.failure]) : null,
    episode.measured ? make("p", episode.measured) : null,
    story.notes.map((note) => make("div.check.unscored", make("p", note))),
    part("Checks that failed", failed.map(check)),
    part("Refused, citing", story.refused ? [make("pre", story.refused)] : []),
    part("The wallet, over all transactions", story.wallet.map(([name, value]) => text(name, value))),
    part("Prompt", story.prompt ? [make("pre", story.prompt)] : []),
    part("Transactions, signatures and waits", entries(story.moves)),
    part("File changes", story.files.map(file)),
    part("Steps", entries(story.steps)),
    part("Answer", story.answer ? [make("pre", story.answer)] : []),
    part("Transcript", story.messages.length ? [fold(false, [`Messages: ${story.messages.length}`], entries(story.messages))] : []),
    part("Checks that passed", passed.length ? [fold(false, [`${passed.length} of ${story.checks.length}`], passed.map(check))] : []),
  ];
}
