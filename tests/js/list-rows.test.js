"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { load } = require("./load.js");

// Node 20 lacks this; every browser that the theme supports has it.
Map.groupBy ??= (items, keyOf) => {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  }
  return groups;
};

const { ListRows } = load(
  ["days", "list-filters", "list-order", "list-rows"].map((name) => `lists/${name}.js`),
);

const NOW = 1_000_000;
const hourOf = (text) => Date.parse(`${text}:00Z`) / 3_600_000;

const session = (key, fields) => ({
  ...{ key, title: key, project: "shop", agent: "a", models: [], branch: null, hours: [] },
  ...{ parent: null, forkedFrom: null, endedAt: 0, prompts: 2, totalCost: null, starred: false },
  ...fields,
});

function groupsOf(sessions, query, facet = "") {
  const params = new URLSearchParams(query);
  const tree = ListRows.subagentForest(sessions);
  return { tree, groups: ListRows.group(ListRows.select(tree, params, NOW), facet, params) };
}

/** Each row's key, after one dash for each level of nesting. */
function rows(sessions, query = "", open = false) {
  const { tree, groups } = groupsOf(sessions, query);
  const options = { isOpen: () => open, byDate: !query.includes("sort=") };
  return groups
    .flatMap((group) => ListRows.rowsOf(group.members, tree, options))
    .map((row) => "-".repeat(row.depth) + row.id)
    .join(" ");
}

test("a facet keeps or drops any of its values, and unknown is one of them", () => {
  const all = [session("a"), session("b", { project: "blog" }), session("c", { project: null })];
  assert.equal(rows(all, "project=blog&project="), "b c");
  assert.equal(rows(all, "not-project=&not-project=blog"), "a");
});

test("an unknown figure is in no range, and sorts last both ways", () => {
  const all = [session("a"), session("b", { totalCost: 0 }), session("c", { totalCost: 5 })];
  assert.equal(rows(all, "max-cost=1"), "b");
  assert.equal(rows(all, "min-cost=0"), "b c");
  assert.equal(rows(all, "sort=cost"), "c b a");
  assert.equal(rows(all, "sort=cost&order=asc"), "b c a");
});

test("day, weekday and hour must all be met by one hour of activity", () => {
  // A Sunday night and a Wednesday morning.
  const all = [session("a", { hours: [hourOf("2026-07-05T23"), hourOf("2026-07-08T09")] })];
  for (const query of ["day=2026-07-05", "weekday=6&hour=23", "from=2026-07-08&hour=9"]) {
    assert.equal(rows(all, query), "a", query);
  }
  for (const query of ["day=2026-07-06", "weekday=6&hour=9", "to=2026-07-07&weekday=2", "hour=0"]) {
    assert.equal(rows(all, query), "", query);
  }
});

test("recent, words and keys", () => {
  const all = [session("a", { endedAt: NOW - 3000, title: "Le Café" }), session("b")];
  for (const query of ["recent=1", "q=cafe+LE", "keys=a,gone"]) assert.equal(rows(all, query), "a");
});

test("nonsense in the URL filters nothing", () => {
  const query = "min-cost=x&day=2026-13-45&sort=constructor&starred=maybe&__proto__=1&hour=";
  assert.equal(rows([session("a")], query), "a");
});

test("subagents go with their session, unless asked for in particular", () => {
  const all = [
    session("a", { totalCost: 3 }),
    session("sub", { parent: "a", prompts: 0, models: ["small"], totalCost: 1 }),
    session("deep", { parent: "sub", prompts: 0 }),
    session("orphan", { parent: "gone", prompts: 0 }),
  ];
  assert.equal(rows(all), "a orphan");
  assert.equal(rows(all, "min-prompts=2", true), "a -sub --deep");
  assert.equal(rows(all, "max-prompts=1"), "orphan");
  assert.equal(rows(all, "model=small"), "sub");
  const [{ sessions, subagents, cost }] = groupsOf(all, "").groups;
  assert.deepEqual([sessions, subagents, cost], [1, 3, 3]);
});

test("a recent fork lifts its source, and stands alone in a ranking", () => {
  const all = [
    session("fork", { forkedFrom: "old", endedAt: 3, totalCost: 9 }),
    session("other", { endedAt: 2, totalCost: 5 }),
    session("old", { endedAt: 1, totalCost: 1 }),
  ];
  assert.equal(rows(all), "old -fork other");
  assert.equal(rows(all, "sort=cost"), "fork other old");
});

test("three one-liners with one title fold, but not a starred one", () => {
  const all = [..."abcd"].map((key) => session(key, { title: "ping", prompts: 1 }));
  all[3].starred = true;
  assert.equal(rows(all), "a d");
  assert.equal(rows(all, "", true), "a -b -c d");
  assert.equal(rows(all.slice(1)), "b c d");
});

test("every session gets exactly one row, whatever points at whatever", () => {
  let seed = 1;
  const pick = (n) => (seed = (seed * 48271) % 2147483647) % n;
  for (let round = 0; round < 300; round++) {
    const pointer = () => (pick(3) ? null : `s${pick(9)}`);
    const all = Array.from({ length: 8 }, (_, n) =>
      session(`s${n}`, { parent: pointer(), forkedFrom: pointer(), title: "t", prompts: pick(3) }),
    );
    const listed = rows(all, "", true).replaceAll("-", "").split(" ").sort();
    assert.deepEqual(
      listed,
      all.map(({ key }) => key),
    );
  }
});

test("a chain of 20,000 continuations does not overflow the stack", () => {
  const all = Array.from({ length: 20_000 }, (_, n) => session(`${n}`, { forkedFrom: `${n + 1}` }));
  const { tree, groups } = groupsOf(all, "");
  const listed = ListRows.rowsOf(groups[0].members, tree, { isOpen: () => false, byDate: true });
  assert.equal(listed.at(-1).depth, 19_999);
});
