"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { load } = require("./load.js");
// tests/search/test_words.py checks that the index has these tokens. A `*` marks a prefix.
const cases = require("../search/word_cases.json");

const { SearchQuery, SearchResults, SearchFilters } = load(
  ["words", "query", "results", "filters"].map((name) => `search/${name}.js`),
  { t: (text) => text },
);

for (const { name, text, query, matches, tokens } of cases) {
  test(`a query finds ${name}`, () => {
    const [term, ...others] = SearchQuery.parse(query).terms;
    assert.deepEqual(others, []);
    assert.equal(term.pattern.test(text.normalize()), matches);
    assert.deepEqual(
      term.tokens.map((token) => token.text + (token.whole ? "" : "*")),
      tokens,
    );
  });
}

test("a query is split at spaces outside quotes", () => {
  const terms = (query) => SearchQuery.parse(query).terms.map((term) => term.text);
  assert.deepEqual(terms(' one "two three" “four five” six '), [
    "one",
    "two three",
    "four five",
    "six",
  ]);
  assert.deepEqual(terms('"say "hi"!"'), ['say "hi"!']);
  assert.deepEqual(terms('"" " "'), []);
});

test("any query parses, and finds its own text", () => {
  const alphabet = [...'aZ0_ \t\n"\\[](){}^$.*+?|/-é中😀\u0301\u0000'];
  let seed = 1;
  const next = () => (seed = (seed * 48271) % 0x7fffffff);
  for (let round = 0; round < 2000; round++) {
    const text = Array.from(
      { length: 1 + (next() % 12) },
      () => alphabet[next() % alphabet.length],
    );
    const query = SearchQuery.parse(text.join(""));
    for (const term of query.terms) assert.match(text.join("").normalize(), term.pattern);
  }
});

test("highlights cover whole phrases and never overlap", () => {
  const marked = (query, text) =>
    SearchQuery.ranges(SearchQuery.parse(query), text).map((range) => text.slice(...range));
  assert.deepEqual(marked("git commit", "Git  commit, then commit"), ["Git  commit", "commit"]);
  assert.deepEqual(marked("config configfile", "readConfigFile"), ["ConfigFile"]);
  assert.deepEqual(marked("", "anything"), []);
});

test("an excerpt starts at a word shortly before its match", () => {
  const text = `${"earlier ".repeat(50)}\n\n   NEEDLE ${"later ".repeat(200)}`;
  const excerpt = SearchResults.excerpt(text, text.indexOf("NEEDLE"), 20);
  assert.match(excerpt, /^…earlier earlier NEEDLE later .{200,300}…$/);
  assert.equal(SearchResults.excerpt("a short one", 2, 20), "a short one");
});

test("state survives the address, and nonsense in it is dropped", () => {
  const state = { ...SearchFilters.BLANK, q: "a&b #c", kind: "error", from: "2026-08-19" };
  assert.deepEqual(SearchFilters.read(new URLSearchParams(`${SearchFilters.write(state)}`)), state);
  const nonsense = new URLSearchParams("kind=x&from=2026-99-99&to=soon&sort=up");
  assert.deepEqual(SearchFilters.read(nonsense), SearchFilters.BLANK);
});
