/* global DashCharts, DashEvidence, DashNotes, DashOverlap, DashPanel, DashSum, DashTimeline, DashTip, DashUnits, Days, Dom, Format, Labels, Plot, Site, Widgets, t, tn */
"use strict";

/** Agent-minutes, how many agents worked at once, and one day's sessions as lanes. */
const DashConcurrency = (() => {
  const LANE = 24;
  const AXIS = 24;
  const FIRST_LANES = 30;
  const COLOURS = { session: "var(--series-1)", subagent: "var(--subagent)" };

  /** @typedef {ReturnType<typeof DashOverlap.measure> & {day: number, rows: number[]}} Day */

  /** A day's sessions by their first activity, each followed by its subagents. */
  function lanesOf(/** @type {Dash} */ { archive }, /** @type {Day} */ { day, rows }) {
    const { session, start, end, days } = archive.tables.intervals;
    const [opens] = days[day];
    const lanes = [...Map.groupBy(rows, (row) => session[row])].map(([index, part]) => {
      const spans = part.map((row) => [opens + start[row] / 1000, opens + end[row] / 1000]);
      const seconds = spans.reduce((sum, [from, to]) => sum + to - from, 0);
      const [from, to] = [spans[0][0], spans[spans.length - 1][1]];
      return { index, session: archive.sessions[index], spans, seconds, from, to };
    });
    lanes.sort((a, b) => a.from - b.from);
    const families = Map.groupBy(lanes, (lane) => archive.slots.top[lane.index]);
    return [...families].flatMap(([top, members]) =>
      DashSum.ranked(members, ({ index }) => Number(index === top)),
    );
  }

  /** @type {(lanes: ReturnType<typeof lanesOf>, opens: number, width: number) => HTMLElement} */
  function laneChart(lanes, opens, width) {
    const namesWidth = Math.round(Math.min(320, width * (width < 600 ? 0.4 : 0.3)));
    const plotWidth = width - namesWidth;
    const first = lanes.reduce((least, lane) => Math.min(least, lane.from), Infinity);
    const last = lanes.reduce((most, lane) => Math.max(most, lane.to), -Infinity);
    const steps = [1, 5, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * 60);
    const step = steps.find((each) => ((last - first) / each + 2) * 52 <= plotWidth) ?? 43_200;
    const [from, to] = [Math.floor((first - opens) / step), Math.ceil((last - opens) / step)];
    const ticks = Array.from(
      { length: Math.max(to - from, 1) + 1 },
      (_, i) => opens + (from + i) * step,
    );
    const pieces = lanes.flatMap(({ spans, session }, y1) =>
      spans.map(([x1, x2]) => ({
        ...{ x1, x2, y1, y2: y1 + 1 },
        colour: session.parent ? COLOURS.subagent : COLOURS.session,
      })),
    );
    const svg = DashCharts.plot({
      ...{ width: plotWidth, height: AXIS + lanes.length * LANE },
      ...{ margin: 20, marginTop: AXIS, marginBottom: 0 },
      x: { domain: [ticks[0], ticks.at(-1)], axis: null },
      y: { domain: [lanes.length, 0], axis: null },
      marks: [
        Plot.ruleX(ticks, { stroke: "var(--rule)" }),
        Plot.text(ticks, { x: Plot.identity, text: Format.time, frameAnchor: "top", dy: 4 - AXIS }),
        // A moment's work is still two pixels wide.
        Plot.rect(pieces, {
          ...{ x1: "x1", x2: "x2", y1: "y1", y2: "y2", fill: { value: "colour", scale: null } },
          ...{ insetTop: 6, insetBottom: 6, insetRight: -2, rx: 1.5 },
        }),
      ],
    });
    const chart = DashTip.overSpots(svg, t("Sessions as lanes"), {
      count: lanes.length,
      box: (i) => [0, AXIS + i * LANE, plotWidth, LANE],
      pick: (i) => Site.go(`sessions/${lanes[i].session.key}.html`),
      tip: (i) => ({
        title: lanes[i].session.title,
        lines: [
          [t("Project"), Labels.project(lanes[i].session.project)],
          [t("Time"), `${Format.time(lanes[i].from)} – ${Format.time(lanes[i].to)}`],
          [t("Active time"), Format.duration(lanes[i].seconds)],
        ],
        action: t("Click to open it"),
      }),
    });
    const names = lanes.map(({ session: { key, title, parent } }) =>
      Dom.el(
        "a",
        { class: `truncate ${parent ? "nested" : ""}`, href: Site.sessionUrl(key), title },
        title,
      ),
    );
    const style = `--names:${namesWidth}px;--lane:${LANE}px;--axis:${AXIS}px`;
    return Dom.el("div", { class: "dash-lanes", style }, Dom.el("div", null, names), chart);
  }

  /** @type {(dash: Dash, days: Day[], shown: Day) => HTMLElement} */
  function lanePanel(dash, days, shown) {
    const { state, archive } = dash;
    const lanes = lanesOf(dash, shown);
    const [opens] = archive.tables.intervals.days[shown.day];
    const arrows = [-1, 1].map((direction) => {
      const next = days[days.indexOf(shown) + direction];
      const arrow = Widgets.iconButton(
        direction < 0 ? "chevron-left" : "chevron-right",
        direction < 0 ? t("Previous active day") : t("Next active day"),
        () => state.set({ lanes: Days.iso(next.day) }, { push: false }),
      );
      arrow.disabled = !next;
      return arrow;
    });
    const drawn = state.get("all-lanes") ? lanes : lanes.slice(0, FIRST_LANES);
    const showAll = () => state.set({ "all-lanes": "1" }, { push: false });
    const hasSubagents = lanes.some(({ session }) => session.parent);
    return DashPanel.create(dash, {
      ...{ id: "lanes", title: t("Lanes: {day}", { day: Days.longLabel(shown.day) }) },
      note: t("At most {n} at once, first at {time}", {
        n: shown.peak,
        time: Format.time(opens + shown.at / 1000),
      }),
      controls: days.length > 1 && arrows,
      chart: (width) => [
        laneChart(drawn, opens, width),
        drawn.length < lanes.length &&
          Widgets.button(t("Show all {n}", { n: lanes.length }), showAll, "quiet small show-more"),
        hasSubagents &&
          DashCharts.legend([
            { label: t("Session"), colour: COLOURS.session },
            { label: t("Subagent"), colour: COLOURS.subagent },
          ]),
      ],
      table: () => ({
        rows: lanes,
        columns: [
          ...DashEvidence.columns(dash, (lane) => lane.index),
          { label: t("From"), value: (lane) => Format.time(lane.from), minor: true },
          { label: t("Until"), value: (lane) => Format.time(lane.to), minor: true },
          { label: t("Active time"), unit: DashUnits.duration, value: (lane) => lane.seconds },
        ],
      }),
    });
  }

  /** @param {Dash} dash */
  function minutesPanel(dash) {
    const { archive, scope } = dash;
    const axis = DashTimeline.axis(dash);
    const parts = DashTimeline.spread(axis, archive.slots, scope.rows);
    const sums = parts.map((part) => DashSum.of(archive, part));
    const totals = sums.map(({ agentSeconds }) => (agentSeconds ?? 0) / 60);
    const own = sums.map(({ active }) => (active ?? 0) / 60);
    const title = t("Agent-minutes");
    /** @type {DashMeasure} */
    const measure = { label: title, unit: DashUnits.duration, of: (each) => each.agentSeconds };
    const series = [
      { label: t("Sessions"), colour: COLOURS.session, values: own },
      {
        label: t("Subagents"),
        colour: COLOURS.subagent,
        values: totals.map((all, i) => all - own[i]),
      },
    ];
    return DashTimeline.panel(dash, {
      ...{
        id: "agent-minutes",
        title,
        span: axis.unit === "hour" ? 12 : 6,
        controls: axis.control,
      },
      ...{ axis, totals, unit: DashUnits.decimal, height: 190 },
      series: series.filter(({ values }) => values.some(Boolean)),
      isEmpty: (i) => !parts[i].length,
      list: (i) => DashEvidence.ofSlots(dash, axis.buckets[i].label, parts[i], measure),
    });
  }

  /** @type {(dash: Dash, days: Day[]) => DomChild} */
  function peakPanel(dash, days) {
    const axis = DashTimeline.axis(dash);
    if (axis.unit === "hour") return null;
    const inBucket = Map.groupBy(days, ({ day }) => axis.indexOf(day * 24));
    const busiest = axis.buckets.map(
      (_, i) => DashSum.ranked(inBucket.get(i) ?? [], ({ peak }) => peak)[0],
    );
    const title = t("Peak concurrency");
    return DashTimeline.panel(dash, {
      ...{ id: "peaks", title, note: t("The most agents at once"), span: 6, height: 190 },
      ...{
        axis,
        unit: DashUnits.count,
        alwaysLists: true,
        action: t("Click to see that day's lanes"),
      },
      series: [
        { label: title, colour: COLOURS.session, values: busiest.map((day) => day?.peak ?? 0) },
      ],
      isEmpty: (i) => !busiest[i],
      list: (i) => dash.state.set({ lanes: Days.iso(busiest[i].day) }),
    });
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const { archive, scope, state } = dash;
    const { intervals } = archive.tables;
    const days = [...DashOverlap.byDay(dash)]
      .map(([day, rows]) => ({ day, rows, ...DashOverlap.measure(intervals, rows) }))
      .sort((a, b) => a.day - b.day);
    if (!days.length) {
      const why = t("These sessions' logs do not show how long they worked.");
      return DashNotes.lacking(dash, t("No active time"), why);
    }
    const total = DashSum.of(archive, scope.rows);
    const seconds = total.agentSeconds ?? 0;
    const [busiest] = DashSum.ranked(days, ({ peak }) => peak);
    const shown = days.find(({ day }) => day === Days.parse(state.get("lanes"))) ?? busiest;
    const covered = days.reduce((sum, day) => sum + day.covered, 0);
    const when = Format.dateTime(intervals.days[busiest.day][0] + busiest.at / 1000);
    const { number, duration } = Format;
    return [
      DashNotes.lead(
        dash,
        tn("{n} agent-minute", "{n} agent-minutes", Math.round(seconds / 60)),
        busiest.peak > 1
          ? t("Up to {n} agents worked at once, first on {when}.", { n: busiest.peak, when })
          : t("One agent worked at a time."),
      ),
      DashNotes.figures([
        [t("Agent-minutes"), number(seconds / 60), t("Subagents add their own")],
        [t("Active time"), duration(total.active), t("Of sessions alone")],
        [t("On the clock"), duration(covered), t("With any agent at work")],
        [t("Peak concurrency"), number(busiest.peak), when],
      ]),
      DashPanel.grid(minutesPanel(dash), peakPanel(dash, days), lanePanel(dash, days, shown)),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({ id: "concurrency", label: t("Concurrency"), needs: ["intervals"], draw });

  return { view };
})();
