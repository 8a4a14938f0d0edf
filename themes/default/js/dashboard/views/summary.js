/* global DashEvidence, DashFacets, DashFilterBar, DashHeatmaps, DashMatrix, DashNotes, DashPage, DashPanel, DashPeriods, DashSum, DashTimeline, DashUnits, Days, Dom, Format, Widgets, t, tn */
"use strict";

/** The first view of the site: what it cost, where that went, and what needs a look. */
const DashSummary = (() => {
  const LISTED = 5;

  /** @type {(dash: Dash, total: DashSums, sessions: number[]) => HTMLElement} */
  function tiles(dash, total, sessions) {
    const { subagents } = total;
    const { length: days } = dash.scope.days;
    return Dom.el(
      "div",
      { class: "tiles" },
      DashNotes.costTile(dash, total, DashPage.url(dash.state.params, "cost.html")),
      Widgets.tile(
        t("Sessions"),
        Format.number(total.sessions),
        subagents
          ? tn("and {n} subagent", "and {n} subagents", subagents)
          : tn("{n} message", "{n} messages", total.messages),
        DashEvidence.listUrl(dash),
      ),
      Widgets.tile(
        t("Active time"),
        Format.duration(total.active),
        total.active !== null
          ? tn("on {n} day", "on {n} days", days)
          : total.sessions
            ? t("Not recorded by this agent")
            : t("Only subagents were active"),
        DashEvidence.listUrl(dash, { sort: "active" }),
      ),
      DashNotes.lookTile(dash, sessions),
    );
  }

  /**
   * What made a session cost what it did.
   * @type {(dash: Dash, session: number, sums: DashSums) => string}
   */
  function costReason(dash, session, sums) {
    const { archive, scope } = dash;
    const { slots } = archive;
    const theirs = sums.rows.filter((row) => slots.session[row] !== session);
    const share = DashSum.ratio(DashSum.known(slots.cost, theirs), sums.cost);
    const models = DashSum.by(archive, sums.rows, scope.valueOf("model"));
    const [{ key: model }] = DashSum.ranked(models, (group) => group.sums.cost);
    const requests = tn("{n} request", "{n} requests", sums.requests);
    const values = { requests, model: DashFacets.label(dash, "model", model) };
    const main =
      models.length > 1
        ? t("{requests}, mostly {model}", values)
        : t("{requests} to {model}", values);
    return share ? `${main}; ${t("{share} in subagents", { share: Format.percent(share) })}` : main;
  }

  /** @type {(dash: Dash, span: number) => HTMLElement | null} */
  function mostExpensive(dash, span) {
    const { archive, scope } = dash;
    const { cost, top, session: owners } = archive.slots;
    const costs = new Float64Array(top.length);
    for (const row of scope.rows) costs[top[owners[row]]] += cost[row] ?? 0;
    const paid = [...costs.keys()].filter((session) => costs[session]);
    if (!paid.length) return null;
    paid.sort((a, b) => costs[b] - costs[a]);
    const leading = paid.slice(0, LISTED);
    const rows = scope.rows.filter((row) => leading.includes(top[owners[row]]));
    const entries = DashSum.ranked(DashSum.byFamily(archive, rows), ({ sums }) => sums.cost).map(
      ({ key, sums }) => ({
        session: key,
        value: Format.money(sums.cost),
        detail: costReason(dash, key, sums),
      }),
    );
    return DashPanel.create(dash, {
      ...{ id: "most-expensive", title: t("Most expensive"), span },
      chart: () => DashEvidence.list(dash, entries),
      table: () => ({
        rows: paid,
        columns: [
          ...DashEvidence.columns(dash, (session) => session),
          { label: t("Cost"), unit: DashUnits.money, value: (session) => costs[session] },
        ],
      }),
    });
  }

  /**
   * It reaches beyond the period, so that it is also a way to other days.
   * @type {(dash: Dash, measure: DashMeasure) => HTMLElement | null}
   */
  function calendar(dash, measure) {
    const { archive, scope } = dash;
    const { period } = scope;
    const { hour } = archive.slots;
    if (!scope.days.length || archive.days.length < 2) return null;
    const dated = scope.undated().filter((row) => hour[row] !== null);
    const groups = DashSum.by(archive, dated, (row) => Days.ofHour(hour[row] ?? 0));
    const byDay = new Map(groups.map(({ key, sums }) => [key, sums]));
    // A day whose figure is unknown was still a day of work.
    const values = new Map(groups.map(({ key, sums }) => [key, measure.of(sums) || 1e-9]));
    const [first, latest] = [scope.days[0], archive.days[archive.days.length - 1]];
    const own = scope.days[scope.days.length - 1];
    /** @param {number} day */
    const pick = (day) => DashFilterBar.show(dash, DashPeriods.around.day(day));
    /** @param {number} day */
    function tip(day) {
      const [title, sums] = [Days.longLabel(day), byDay.get(day)];
      /** @type {DashTipContent["lines"]} */
      const lines = sums ? DashFacets.tipLines(sums) : [[t("Nothing"), ""]];
      return { title, lines, action: sums && t("Click to filter") };
    }
    const title = t("Calendar");
    return DashPanel.create(dash, {
      ...{ id: "calendar", title },
      note:
        period.kind === "all"
          ? t("{measure} by day", { measure: measure.label })
          : t("{measure} by day. Days outside the period are grey.", { measure: measure.label }),
      chart: (width) =>
        DashHeatmaps.calendar({
          ...{ label: title, width, first, values, tip, pick },
          last: Math.min(latest, own + (width < 720 ? 28 : 182)),
          isFaint: (day) => !DashPeriods.holds(period, day),
        }),
      table: () => ({
        rows: DashSum.ranked(groups, ({ key }) => key),
        pick: ({ key }) => pick(key),
        columns: [
          {
            label: t("Day"),
            value: ({ key }) => Days.iso(key),
            cell: ({ key }) => Days.longLabel(key),
          },
          ...DashFacets.columns(measure),
        ],
      }),
    });
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const { archive, scope, state } = dash;
    const total = DashSum.of(archive, scope.rows);
    const sessions = DashSum.sessionsIn(archive, scope.rows);
    const measures = DashUnits.measures();
    const known = /** @type {(keyof typeof measures)[]} */ (Object.keys(measures)).filter(
      (name) => measures[name].of(total) !== null,
    );
    const chosen = DashPanel.choice(state, {
      ...{ name: "measure", label: t("Measure"), menu: true },
      choices: known.map((name) => [name, measures[name].label]),
    });
    const measure = measures[/** @type {keyof typeof measures} */ (chosen.value)];
    const { value: facet, control } = DashTimeline.stacking(dash);
    const second = facet === "agent" ? facet : "model";
    const titles = { project: t("Projects"), model: t("Models"), agent: t("Agents") };
    const rankings = /** @type {const} */ (["project", second]).map((each) =>
      DashFacets.panel(dash, {
        ...{ facet: each, title: titles[each], measure, total },
        coloured: each === facet,
      }),
    );
    const look = DashNotes.lookPanel(dash, sessions, { span: total.cost ? 6 : 12, count: LISTED });
    return [
      DashNotes.costLead(dash, total),
      tiles(dash, total, sessions),
      DashPanel.grid(
        DashTimeline.stacked(dash, { measure, facet, controls: [chosen.control, control] }),
        DashPanel.column(4, rankings),
        DashMatrix.panel(dash, measure, total),
        mostExpensive(dash, look ? 6 : 12),
        look,
        calendar(dash, measure),
      ),
      DashNotes.undated(dash),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({ id: "summary", label: t("Summary"), draw });

  return { view };
})();
