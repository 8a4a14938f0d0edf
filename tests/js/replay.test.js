"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { load } = require("./load.js");

const FILES = "series timeline time-axes player lanes running-totals time-window";
const { Lanes, Player, ReplayAddress, RunningTotals, TimeAxes, TimeWindow, Timeline } = load([
  ...FILES.split(" ").map((name) => `replay/${name}.js`),
  "replay-tabs/replay-address.js",
]);

const deltas = (seconds) =>
  seconds.map((time, i) => Math.round((time - (seconds[i - 1] ?? 0)) * 1000));

/** Each row is a kind, a time, and for a call how long it took. */
function timelineOf(rows, { active, failures = [], ...more } = {}) {
  const names = [...new Set(rows.map(([kind]) => kind))];
  const data = {
    names,
    kinds: rows.map(([kind]) => names.indexOf(kind)),
    start: 1e9,
    at: deltas(rows.map(([, at]) => at)),
    took: rows.filter(([kind]) => Timeline.isCall(kind)).map(([, , took]) => took * 1000),
    active: deltas(active ?? [0, rows.at(-1)[1]]),
    vitals: {},
    ...more,
  };
  const prompts = rows.flatMap(([kind], step) => (kind === "prompt" ? [step] : []));
  return Timeline.decode(data, { prompts, failures });
}

const STORY = timelineOf(
  [
    ["prompt", 0],
    ["shell", 2, 100],
    ["edit", 3, 1],
    ["subagent", 104, 1],
    ["reply", 110],
    ["prompt", 3710],
    ["reply", 3712],
  ],
  {
    active: [0, 110, 3710, 3712],
    failures: [1],
    files: ["a.py"],
    edits: [[2, 0, 5, 2]],
    requests: [
      [1, 5],
      [10, 20],
      [0, 100],
      [1, 2],
      [0, null],
      [1e6, 2e6],
    ],
    subagents: [["k", "Helper", 3, deltas([104, 109]), deltas([106, 109]), [25e4, 25e4]]],
  },
);

const playerOf = (timeline) => Player.create(timeline, () => {});

/** The viewer's seconds that it takes to play to the end. */
function watch(player) {
  let seconds = 0;
  for (player.play(); player.state.playing; seconds += 0.25) player.advance(0.25);
  return seconds;
}

function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

test("it plays on the recorded clock, at the chosen speed", () => {
  const player = playerOf(STORY);
  player.setSkipsIdle(false);
  player.setSpeed(16);
  player.advance(5);
  assert.equal(player.state.time, 0, "it has not been started");
  assert.equal(watch(player), 3712 / 16);
  assert.deepEqual([player.state.step, player.state.time], [6, 3712]);
  player.play();
  assert.deepEqual([player.state.step, player.state.time], [0, 0]);
});

test("a pause is skipped, and a long call is sped up", () => {
  assert.deepEqual(TimeAxes.forPlayback(STORY).squeezes, [
    { start: 4, end: 102, width: 20, idle: false },
    { start: 110, end: 3710, width: 6, idle: true },
  ]);
  assert.equal(watch(playerOf(STORY)), 4 + 20 + 8 + 6 + 2);
});

test("waiting for the user is idle, but a prompt typed during a call is not", () => {
  const idles = (rows, more) =>
    TimeAxes.forPlayback(timelineOf(rows, more)).squeezes.map(({ idle }) => idle);
  assert.deepEqual(
    idles([
      ["reply", 0],
      ["prompt", 60],
    ]),
    [true],
  );
  assert.deepEqual(
    idles(
      [
        ["question", 0, 60],
        ["reply", 61],
      ],
      { waited: [0] },
    ),
    [true],
  );
  assert.deepEqual(
    idles([
      ["shell", 0, 61],
      ["prompt", 60],
      ["reply", 62],
    ]),
    [false],
  );
});

test("time in which only a subagent works is no pause", () => {
  const subagents = [["k", "Helper", 0, deltas([1, 900]), [], []]];
  const timeline = timelineOf(
    [
      ["subagent", 0, 1],
      ["reply", 2000],
    ],
    { active: [0, 1], subagents },
  );
  const pauses = TimeAxes.forChart(timeline).squeezes.map(({ start, end }) => [start, end]);
  assert.deepEqual(pauses, [[900, 2000]]);
});

test("on any clock, an axis can be read both ways and playing never goes back", () => {
  const random = seeded(7);
  for (let round = 0; round < 100; round++) {
    let at = 0;
    const rows = Array.from({ length: 1 + Math.floor(random() * 12) }, (_, i) => [
      ["prompt", "reply", "shell"][Math.floor(random() * 3)],
      (at += i && [0, 0.001, 3, 50, 90_000][Math.floor(random() * 5)]),
      Math.floor(random() * 40),
    ]);
    const timeline = timelineOf(rows, { active: round % 2 ? [] : undefined });
    for (const axis of [TimeAxes.forPlayback(timeline), TimeAxes.forChart(timeline)]) {
      const time = random() * timeline.duration;
      assert.ok(Math.abs(axis.time(axis.place(time)) - time) < 1e-3);
      assert.ok(axis.length <= timeline.duration);
    }
    const player = playerOf(timeline);
    for (player.play(); player.state.playing;) {
      const { step, time } = player.state;
      player.advance(random());
      assert.ok(player.state.step >= step && player.state.time >= time);
      const { t } = ReplayAddress.of(player);
      assert.ok(Timeline.stepAt(timeline, Number(t)) >= player.state.step);
    }
    assert.equal(player.state.step, rows.length - 1);
  }
});

test("stepping reaches each of the steps that share a time", () => {
  const player = playerOf(
    timelineOf([
      ["prompt", 0],
      ["read", 1, 0],
      ["read", 1, 0],
      ["reply", 1],
    ]),
  );
  const reached = [1, 2, 3, 4, -9].map((step) => (player.seekStep(step), player.state.step));
  assert.deepEqual(reached, [1, 2, 3, 3, 0]);
});

test("it finds the landmarks on either side, and keeps to the speeds on offer", () => {
  const player = playerOf(STORY);
  player.seekStep(5);
  assert.deepEqual([player.neighbour([0, 5], -1), player.neighbour([0, 5], 1)], [0, undefined]);
  player.setSpeed(1000);
  player.shiftSpeed(-1);
  assert.equal(player.state.speed, 1);
});

test("totals leave out a call until its result is in", () => {
  const [player, totalsAt] = [playerOf(STORY), RunningTotals.create(STORY)];
  const at = (time) => (player.seekTime(time), totalsAt(player.state));
  assert.deepEqual([at(3.5).running, at(3.5).files, at(3.5).calls], [[2, 1], [], 2]);
  assert.deepEqual(at(4).files, [{ path: "a.py", step: 2, added: 5, removed: 2 }]);
  assert.deepEqual([at(101).failures, at(102).failures], [0, 1]);
  assert.deepEqual([at(0).cost, at(105).cost, at(107).cost, at(4000).cost], [0, 1, 1.25, 3.5]);
  assert.deepEqual(
    [at(107), at(109)].map((each) => each.subagents[0].isRunning),
    [true, false],
  );
  assert.deepEqual([at(0).context, at(4000).context, at(4000).tokens], [null, 10, 133]);
  player.seekStep(1);
  assert.equal(totalsAt(player.state).failures, 1, "a step that is stepped to shows as done");
});

test("without times, steps are evenly spaced and nothing unknown becomes zero", () => {
  const data = { names: ["reply", "shell"], kinds: [0, 1, 0], vitals: {} };
  const timeline = Timeline.decode(data, { prompts: [], failures: [] });
  const player = playerOf(timeline);
  assert.equal(watch(player), 4);
  assert.deepEqual(ReplayAddress.of(player), { tab: "replay", step: "2" });
  const { cost, tokens } = RunningTotals.create(timeline)(player.state);
  assert.deepEqual([cost, tokens, timeline.took[1]], [null, null, null]);
});

test("lanes keep overlapping spans apart, on as few as it takes", () => {
  const random = seeded(3);
  for (let round = 0; round < 50; round++) {
    const spans = Array.from({ length: 30 }, () => {
      const start = Math.floor(random() * 100);
      return { start, end: start + 1 + Math.floor(random() * 20) };
    });
    const { lanes, count } = Lanes.pack(spans, Infinity);
    const during = ({ start }) =>
      spans.flatMap((other, i) => (other.start <= start && start < other.end ? [i] : []));
    for (const together of spans.map(during)) {
      assert.equal(new Set(together.map((i) => lanes[i])).size, together.length);
    }
    assert.equal(count, Math.max(...spans.map((span) => during(span).length)));
    assert.ok(Lanes.pack(spans, 2).lanes.every((lane) => lane < 2));
  }
});

test("a window zooms about a point, and stays inside the session", () => {
  const window = TimeWindow.create(STORY);
  window.setSkipsIdle(false);
  window.zoom(32, 0);
  assert.deepEqual(
    [window.times(), window.steps()],
    [
      { start: 0, end: 116 },
      { first: 0, after: 5 },
    ],
  );
  window.select(1000, 1001);
  assert.deepEqual(window.steps(), { first: 5, after: 7 });
  window.zoom(1e-6);
  assert.equal(window.isZoomed(), false);
});

test("the clock's text", () => {
  assert.deepEqual([7.9, 754, 93_669].map(TimeAxes.clockText), ["0:07", "12:34", "26:01:09"]);
});
