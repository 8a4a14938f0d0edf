/* global DashCharts, DashEvidence, DashFacets, DashHeatmaps, DashNotes, DashPanel, DashSum, DashUnits, Days, Format, t, tn */
"use strict";

/** How much was said, when, in which projects, and what shape the sessions had. */
const DashActivity = (() => {
  const LEADING_PROJECTS = 3;
  const LISTED = 5;

  /** @typedef {{key: number, sums: DashSums}} Measured */

  /** @type {(dash: Dash, total: DashSums, sessions: Measured[]) => HTMLElement} */
  function figures(dash, total, sessions) {
    const projects = DashFacets.ranked(dash, "project", (sums) => sums.messages);
    const leading = projects.slice(0, LEADING_PROJECTS);
    const theirs = leading.reduce((sum, { sums }) => sum + sums.messages, 0);
    const { mean, p50, p90 } = DashSum.spread(sessions.map(({ sums }) => sums.messages));
    const { number, percent } = Format;
    return DashNotes.figures([
      [t("Messages"), number(total.messages), tn("{n} prompt", "{n} prompts", total.prompts)],
      [t("Projects"), number(projects.length), tn("{n} session", "{n} sessions", total.sessions)],
      [t("Active days"), number(dash.scope.days.length), streak(dash.scope.days)],
      [
        t("Messages per session"),
        DashUnits.decimal.format(mean),
        t("median {p50}, p90 {p90}", { p50: number(p50), p90: number(p90) }),
      ],
      [
        t("Concentration"),
        percent(DashSum.ratio(theirs, total.messages)),
        tn("of messages in the top project", "of messages in the top {n} projects", leading.length),
      ],
    ]);
  }

  /** @param {number[]} days in order */
  function streak(days) {
    let [longest, run] = [0, 0];
    for (const [i, day] of days.entries()) {
      run = day === days[i - 1] + 1 ? run + 1 : 1;
      longest = Math.max(longest, run);
    }
    return longest > 1 && t("at most {n} in a row", { n: longest });
  }

  /** @param {Dash} dash each hour of the week, in the order of `DashHeatmaps.week` */
  function weekHours({ archive, scope }) {
    const parts = Array.from({ length: 7 * 24 }, () => /** @type {number[]} */ ([]));
    for (const row of scope.rows) {
      const hour = archive.slots.hour[row];
      if (hour === null) continue;
      const day = Days.ofHour(hour);
      parts[(hour - day * 24) * 7 + Days.weekday(day)].push(row);
    }
    const weekdays = Days.weekdays();
    return parts.map((rows, i) => ({
      label: `${weekdays[i % 7]} ${Days.clock(Math.floor(i / 7))}`,
      weekday: i % 7,
      sums: DashSum.of(archive, rows),
    }));
  }

  /** @type {(dash: Dash, hours: ReturnType<typeof weekHours>, measure: DashMeasure) => HTMLElement} */
  function weekPanel(dash, hours, measure) {
    const title = t("Hour of the week");
    /** @param {{label: string, sums: DashSums}} hour */
    const list = ({ label, sums }) => DashEvidence.ofSlots(dash, label, sums.rows, measure);
    /** @type {DashSpots["tip"]} */
    function tip(i) {
      const { label: title, sums } = hours[i];
      if (!sums.rows.length) return { title, lines: [[t("Nothing"), ""]] };
      return { title, lines: DashFacets.tipLines(sums), action: t("Click to list its sessions") };
    }
    const values = hours.map(({ sums }) => measure.of(sums) || (sums.rows.length && 1e-9));
    return DashPanel.create(dash, {
      ...{ id: "hours", title, note: measure.label, span: 7 },
      chart: (width) =>
        DashHeatmaps.week({ label: title, width, values, tip, pick: (i) => list(hours[i]) }),
      table: () => ({
        rows: hours.filter(({ sums }) => sums.rows.length).sort((a, b) => a.weekday - b.weekday),
        pick: list,
        columns: [
          { label: t("Hour"), value: (hour) => hour.label },
          ...DashFacets.columns(measure),
        ],
      }),
    });
  }

  /** @type {(dash: Dash, sessions: Measured[]) => HTMLElement} */
  function topSessions(dash, sessions) {
    const { messages, active } = DashUnits.measures();
    /** @type {Record<string, DashMeasure>} */
    const measures = {
      ...{ messages, active },
      calls: { label: t("Tool calls"), unit: DashUnits.count, of: (sums) => sums.ownCalls },
    };
    const { value, control } = DashPanel.choice(dash.state, {
      ...{ name: "top", label: t("Rank by"), menu: true },
      choices: Object.entries(measures).map(([name, { label }]) => [name, label]),
    });
    const { of, unit } = measures[value];
    const ranked = DashSum.ranked(sessions, ({ sums }) => of(sums));
    const entries = ranked
      .slice(0, LISTED)
      .map(({ key, sums }) => ({ session: key, value: unit.format(of(sums)) }));
    return DashPanel.create(dash, {
      ...{ id: "top-sessions", title: t("Top sessions"), span: 5, controls: control },
      chart: () => DashEvidence.list(dash, entries),
      table: () => ({
        rows: ranked,
        columns: [
          ...DashEvidence.columns(dash, ({ key }) => key),
          ...Object.entries(measures).map(([name, measure]) =>
            DashFacets.column(measure, { csvOnly: name !== value }),
          ),
        ],
      }),
    });
  }

  /**
   * @param {Dash} dash
   * @param {{id: string, title: string, note: string, counted: string, unit: DashUnit,
   *   edges: number[], samples: {session: number, step?: number, value: number}[]}} options
   */
  function histogram(dash, { id, title, note, counted, unit, edges, samples }) {
    if (!samples.length) return null;
    const isTime = unit === DashUnits.duration;
    const bins = edges.map((low, i) => {
      const high = edges[i + 1] ?? Infinity;
      const [from, to] = isTime ? [unit.tick(low), unit.tick(high)] : [low, high - 1].map(String);
      const tick =
        high === Infinity ? `${from}+` : isTime ? `<${to}` : from === to ? from : `${from}–${to}`;
      return {
        tick,
        label: isTime && low && high < Infinity ? `${from} – ${to}` : tick,
        samples: samples.filter(({ value }) => value >= low && value < high),
      };
    });
    /** @param {(typeof bins)[number]} bin */
    function list({ label, samples }) {
      const ranked = DashSum.ranked(samples, ({ value }) => value);
      const entries = ranked.map((sample) => ({ ...sample, value: unit.format(sample.value) }));
      DashEvidence.open(dash, `${note}: ${label}`, entries);
    }
    const values = bins.map((bin) => bin.samples.length);
    /** @type {DashSpots["tip"]} */
    const tip = (i) => ({
      title: `${note}: ${bins[i].label}`,
      lines: [
        [counted, Format.number(values[i])],
        [t("Share"), Format.percent(values[i] / samples.length)],
      ],
      action: values[i] ? t("Click to list its sessions") : undefined,
    });
    return DashPanel.create(dash, {
      ...{ id, title, note, span: 4 },
      chart: (width) =>
        DashCharts.columns({
          ...{ label: title, width, height: 170, buckets: bins, unit: DashUnits.count, tip },
          series: [{ label: counted, colour: DashCharts.colour(0), values }],
          pick: (i) => list(bins[i]),
        }),
      table: () => ({
        rows: bins,
        pick: list,
        columns: [
          { label: note, value: (bin) => bin.label },
          { label: counted, unit: DashUnits.count, value: (bin) => bin.samples.length },
        ],
      }),
    });
  }

  /** @type {(dash: Dash, sessions: Measured[]) => DomChild} */
  function histograms(dash, sessions) {
    const { bins } = dash.archive.slots;
    const { turns } = dash.archive.tables;
    return [
      histogram(dash, {
        ...{ id: "length", title: t("Length"), note: t("Messages"), counted: t("Sessions") },
        ...{ unit: DashUnits.count, edges: bins.messages },
        samples: sessions.map(({ key, sums }) => ({ session: key, value: sums.messages })),
      }),
      histogram(dash, {
        ...{ id: "duration", title: t("Duration"), note: t("Active time"), counted: t("Sessions") },
        ...{ unit: DashUnits.duration, edges: bins.seconds },
        samples: sessions.flatMap(({ key, sums }) =>
          sums.active === null ? [] : { session: key, value: sums.active },
        ),
      }),
      histogram(dash, {
        ...{ id: "autonomy", title: t("Autonomy"), note: t("Calls per turn"), counted: t("Turns") },
        ...{ unit: DashUnits.count, edges: bins.calls },
        samples: dash.scope
          .rowsOf(turns)
          .filter((row) => turns.human[row])
          .map((row) => ({
            session: turns.session[row],
            step: turns.step[row],
            value: turns.toolCalls[row],
          })),
      }),
    ];
  }

  /** @type {(dash: Dash, total: DashSums) => HTMLElement} */
  function projects(dash, total) {
    const { sessions, messages, active, cost } = DashUnits.measures();
    const calls = { label: t("Tool calls"), unit: DashUnits.count };
    return DashPanel.create(dash, {
      ...{ id: "projects", title: t("Projects") },
      table: () => ({
        rows: DashFacets.ranked(dash, "project", messages.of),
        limit: 8,
        total: { label: t("Total"), sums: total },
        pick: ({ key }) => DashFacets.filter(dash, "project", key),
        columns: [
          { label: t("Project"), value: (group) => group.label },
          DashFacets.column(sessions, { minor: true }),
          DashFacets.column(messages),
          DashFacets.column({ ...calls, of: (sums) => sums.calls }, { minor: true }),
          DashFacets.column(active, { minor: true }),
          DashFacets.column(cost, { minor: true }),
        ],
      }),
    });
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const { archive, scope } = dash;
    const { messages } = DashUnits.measures();
    const total = DashSum.of(archive, scope.rows);
    const sessions = DashSum.by(archive, scope.rows, (row) => archive.slots.session[row]).filter(
      ({ sums }) => sums.sessions,
    );
    const hours = weekHours(dash);
    const [busiest] = DashSum.ranked(hours, ({ sums }) => sums.messages);
    const answer = t("{messages} in {sessions}", {
      messages: tn("{n} message", "{n} messages", total.messages),
      sessions: tn("{n} session", "{n} sessions", total.sessions),
    });
    return [
      DashNotes.lead(
        dash,
        answer,
        busiest.sums.messages > 0 && t("The busiest hour was {hour}.", { hour: busiest.label }),
      ),
      figures(dash, total, sessions),
      DashPanel.grid(
        scope.days.length > 0 && weekPanel(dash, hours, messages),
        sessions.length > 0 && topSessions(dash, sessions),
        histograms(dash, sessions),
        projects(dash, total),
      ),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({ id: "activity", label: t("Activity"), needs: ["turns"], draw });

  return { view };
})();
