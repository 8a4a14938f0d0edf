"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { load } = require("./load.js");

const parts = ["periods", "axis", "sums", "units", "csv", "terms", "overlap", "digest-content"];
const scripts = load([
  "core/format.js",
  "core/strings.js",
  "lists/days.js",
  ...parts.map((p) => `dashboard/${p}.js`),
]);
const { DashAxes, DashCsv, Days, DashDigestContent, DashOverlap, DashPeriods } = scripts;
const { DashSum, DashTerms, DashUnits } = scripts;

const day = Days.parse;
const read = (hash) => DashPeriods.read(new URLSearchParams(hash), day("2026-08-19"));

function seeded(seed) {
  return (below) => (seed = (seed * 48271) % 2147483647) % below;
}

test("a period survives the URL, and nonsense is no period", () => {
  const labels = {
    "range=all": "All time",
    "range=30": "Last 30 days",
    "month=2024-02": "February 2024",
    "week=2025-12-29": "29 Dec 2025 – 4 Jan 2026",
    "day=2026-03-29": "Sun 29 Mar 2026",
    "from=2026-07-03&to=2026-07-09": "3 – 9 Jul 2026",
    "to=2026-07-09": "Until 9 Jul 2026",
  };
  for (const [hash, label] of Object.entries(labels)) {
    const params = new URLSearchParams("day=2000-01-01");
    DashPeriods.write(params, read(hash));
    assert.deepEqual([String(params), DashPeriods.label(read(hash))], [hash, label]);
  }
  assert.equal(read("month=2024-02").to, day("2024-02-29"));
  assert.equal(read("range=7").from, day("2026-08-13"));
  assert.deepEqual(read("from=2026-07-09&to=2026-07-03"), read("from=2026-07-03&to=2026-07-09"));
  for (const hash of ["", "range=0", "range=-3", "day=2026-02-31", "month=2026-13", "from=soon"]) {
    assert.equal(read(hash), null, hash);
  }
});

test("the latest month passes over dates after the build, unless there are no others", () => {
  const open = (...days) =>
    DashPeriods.latestMonth({ days: days.map(day), today: day("2026-08-19") });
  assert.deepEqual(open("2026-07-02", "2031-01-01"), read("month=2026-07"));
  assert.deepEqual(open("2031-01-01"), read("month=2031-01"));
  assert.deepEqual(open(), read("range=all"));
});

test("an axis puts each day of a period in the one bucket that covers it", () => {
  const random = seeded(5);
  for (let round = 0; round < 200; round++) {
    const from = day("2023-12-01") + random(400);
    const to = from + 1 + random(900);
    const unit = ["day", "week", "month"][random(3)];
    const { buckets, indexOf } = DashAxes.over(DashPeriods.between(from, to), [from, to], unit);
    const lengths = buckets.map(({ period }) => period.to - period.from + 1);
    assert.equal(DashSum.column(lengths, [...lengths.keys()]), to - from + 1);
    const probe = from + random(to - from + 1);
    assert.ok(DashPeriods.holds(buckets[indexOf(probe * 24 + random(24))].period, probe));
  }
});

test("an axis reaches its largest value in a few steps", () => {
  for (const unit of ["count", "money", "duration", "percent"]) {
    for (const max of [0, 0.003, 0.3, 1, 7, 59, 3601, 123_456]) {
      const ticks = DashUnits[unit].ticks(max, 4);
      assert.ok(ticks.at(-1) >= max - 1e-9 && ticks.length >= 2 && ticks.length <= 6, `${ticks}`);
      assert.equal(new Set(ticks.map(DashUnits[unit].tick)).size, ticks.length);
    }
  }
});

test("percentiles are values of the sample, and unknowns are left out", () => {
  const values = [10, null, 2, 9, 1, 3, 4, 8, 7, 6, 5];
  assert.deepEqual(DashSum.spread(values), { count: 10, mean: 5.5, p50: 6, p90: 10 });
  assert.deepEqual(DashSum.spread([null]), { count: 0, mean: null, p50: null, p90: null });
});

test("overlap agrees with counting every second", () => {
  const random = seeded(3);
  for (let round = 0; round < 200; round++) {
    const start = Array.from({ length: 1 + random(12) }, () => random(40) * 1000);
    const end = start.map((at) => at + (1 + random(15)) * 1000);
    const busy = Array.from(
      { length: 60 },
      (_, s) => start.filter((at, i) => at <= s * 1000 && s * 1000 < end[i]).length,
    );
    const peak = Math.max(...busy);
    const expected = { peak, at: busy.indexOf(peak) * 1000, covered: busy.filter(Boolean).length };
    assert.deepEqual(DashOverlap.measure({ start, end }, [...start.keys()]), expected);
  }
});

const csvOf = (rows, label = "Name") =>
  DashCsv.text({ rows, columns: [{ label, value: (v) => v }] });

test("CSV keeps figures whole and quotes text", () => {
  const expected = '\ufeff"Name"\r\n-1.5\r\n\r\n"a ""b"", c-d"\r\n"\'=1+1"\r\n';
  assert.equal(csvOf([-1.5, null, 'a "b", c-d', "=1+1"]), expected);
});

test("no piece of a CSV text starts a formula, wherever a spreadsheet splits it", () => {
  const random = seeded(7);
  const alphabet = [...'=+-@ \t\r\n;",a1＝'];
  for (let round = 0; round < 3000; round++) {
    const text = Array.from({ length: 1 + random(6) }, () => alphabet[random(14)]).join("");
    for (const piece of csvOf([text], text)
      .slice(1)
      .split(/[;\t\r\n]/)) {
      assert.doesNotMatch(piece, /^[ "]*[=+\-@＝]/, JSON.stringify(text));
    }
  }
});

test("terms count as whole words in any case, with their variants", () => {
  const cases = [
    ["fix", "Fix the prefix; FIX fixes, fix_it, re-fix", 3],
    ["time out|timeout|time", "time\n out, timeout, timeouts, time", 3],
    ["c++", "C++ and c++17, not abc++", 2],
    [".env", "app.env, .env.local and .envrc", 2],
    ["café", "CAFÉ, cafés, cafe", 1],
    ["測試", "請跑測試吧", 1],
    ["api", "这个API很好", 1],
    ["a.c|(x)|[", "abc a.c (x) x [", 3],
  ];
  for (const [term, text, count] of cases) assert.equal(DashTerms.counter(term)(text), count, term);
  assert.deepEqual(DashTerms.tidy([" a | b ", "A|B", "|", "", "x  y"]), ["a|b", "x y"]);
});

test("any typed term is literal text", () => {
  const random = seeded(11);
  const alphabet = [..."\\^$.*+?()[]{}/-&!~,a é😀"];
  for (let round = 0; round < 500; round++) {
    const typed = Array.from({ length: 1 + random(5) }, () => alphabet[random(alphabet.length)]);
    for (const term of DashTerms.tidy([typed.join("")])) {
      assert.equal(DashTerms.counter(term)(`zz ${term} zz`), 1, term);
    }
  }
});

test("log text stays text in a digest's Markdown", () => {
  const { escaped, code } = DashDigestContent;
  assert.equal(escaped("![a](b) <i>\n# *c* _d_"), "!\\[a\\](b) \\<i\\> # \\*c\\* \\_d\\_");
  assert.equal(escaped("# snake_case & more"), "\\# snake_case & more");
  assert.equal(escaped("1. first"), "1\\. first");
  assert.equal(code("a`b\nc"), "`` a`b c ``");
});
