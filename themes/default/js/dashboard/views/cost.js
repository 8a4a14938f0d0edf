/* global DashCharts, DashEvidence, DashFacets, DashNotes, DashPanel, DashPeriods, DashSum, DashTimeline, DashUnits, Days, Dom, Format, Widgets, t, tn */
"use strict";

/** Cost by time, project, model, agent and session, and what the cache saved. */
const DashCost = (() => {
  /** @typedef {{key: number, sums: DashSums}} Family */

  /** @type {(dash: Dash, total: DashSums) => string | false} */
  function comparison({ archive, scope }, total) {
    if (!DashPeriods.isBounded(scope.period) || total.cost === null) return false;
    const before = DashPeriods.shifted(scope.period, -1);
    const cost = DashSum.known(archive.slots.cost, scope.rowsOf(archive.slots, before));
    const values = { period: DashPeriods.label(before), cost: Format.money(cost) };
    return cost !== null && t("{period} was {cost}.", values);
  }

  /** @type {(dash: Dash, total: DashSums, families: Family[]) => HTMLElement} */
  function tiles(dash, total, families) {
    const { money, percent, compact } = Format;
    const { p50, p90 } = DashSum.spread(families.map(({ sums }) => sums.cost));
    const { input, cacheRead, cacheWrite, savings, cost } = total;
    const byCost = DashEvidence.listUrl(dash, { sort: "cost" });
    return Dom.el(
      "div",
      { class: "tiles" },
      DashNotes.costTile(dash, total, byCost),
      Widgets.tile(
        t("Median session"),
        money(p50),
        p90 === null ? t("Unpriced") : t("p90 {cost}", { cost: money(p90) }),
        byCost,
      ),
      Widgets.tile(
        t("Cache hit rate"),
        percent(DashSum.cacheHitRate(total)),
        t("of {n} prompt tokens", { n: compact(input + cacheRead + cacheWrite) }),
      ),
      Widgets.tile(
        t("Cache savings"),
        money(savings),
        savings === null
          ? t("Unpriced")
          : t("{cost} without the cache", { cost: money((cost ?? 0) + savings) }),
      ),
    );
  }

  /** @type {(dash: Dash, families: Family[]) => DomChild} says what the figures leave out */
  function gaps(dash, families) {
    const { archive, scope } = dash;
    const unpriced = DashSum.unpriced(archive, scope.rows);
    const silent = families.filter(
      ({ sums }) => !sums.requests && (sums.calls || sums.messages > sums.prompts),
    );
    const models = unpriced.map((model) => DashFacets.label(dash, "model", model)).join(", ");
    const outputOnly = DashSum.by(archive, scope.rows, (row) => archive.slots.session[row]).filter(
      ({ key, sums }) => archive.sessions[key].inputUnrecorded && sums.requests,
    );
    /** @type {(found: Family[], title: string, text: string) => DomChild} */
    function notice(found, title, text) {
      const onclick = () =>
        DashEvidence.open(
          dash,
          title,
          found.map(({ key }) => ({ session: key })),
        );
      const show = Dom.el("button", { class: "link-button", onclick }, t("Show"));
      return found.length > 0 && Dom.el("p", { class: "notice" }, text, show);
    }
    return [
      unpriced.length > 0 &&
        Dom.el(
          "p",
          { class: "notice amber" },
          tn(
            "{models} has no known price, so its tokens are counted and its cost is not. A price can be set in agentsite.toml.",
            "{models} have no known price, so their tokens are counted and their cost is not. Prices can be set in agentsite.toml.",
            unpriced.length,
            { models },
          ),
        ),
      notice(
        silent,
        t("No usage recorded"),
        tn(
          "The log of {n} session records no usage, so its cost is unknown.",
          "The logs of {n} sessions record no usage, so their cost is unknown.",
          silent.length,
        ),
      ),
      notice(
        outputOnly,
        t("Input not recorded"),
        tn(
          "The log of {n} session leaves out input tokens, so its cost is too low.",
          "The logs of {n} sessions leave out input tokens, so their cost is too low.",
          outputOnly.length,
        ),
      ),
    ];
  }

  /** @type {(dash: Dash, total: DashSums) => HTMLElement} */
  function breakdown(dash, total) {
    const { archive, scope, state } = dash;
    const { tokens, count, percent, money } = DashUnits;
    const { cost } = DashUnits.measures();
    /** @type {[DashFacet | "day" | "month", string][]} */
    const choices = [
      ["model", t("Model")],
      ["project", t("Project")],
      ["agent", t("Agent")],
      ["day", t("Day")],
      ["month", t("Month")],
    ];
    const { value: by, control } = DashPanel.choice(state, {
      name: "group",
      label: t("Group by"),
      choices,
    });
    /** @param {"day" | "month"} unit */
    function byTime(unit) {
      const { hour } = archive.slots;
      const starts = new Map(scope.days.map((day) => [day, DashPeriods.around[unit](day).from]));
      const groups = DashSum.by(
        archive,
        scope.rows,
        (row) => starts.get(Days.ofHour(hour[row] ?? NaN)) ?? null,
      );
      return DashSum.ranked(groups, ({ key }) => key).map(({ key, sums }) => ({
        label: key === null ? t("No date") : Days.iso(key).slice(0, unit === "day" ? 10 : 7),
        sums,
      }));
    }
    /** @type {(label: string, unit: DashUnit, of: DashMeasure["of"]) => DashColumn<{sums: DashSums}>} */
    const figure = (label, unit, of) => ({
      ...{ label, unit, minor: true },
      value: ({ sums }) => (sums.requests ? of(sums) : null),
    });
    return DashPanel.create(dash, {
      ...{ id: "usage", title: t("Tokens and cost"), controls: control },
      table: () => ({
        rows: by === "day" || by === "month" ? byTime(by) : DashFacets.ranked(dash, by, cost.of),
        limit: 10,
        total: { label: t("Total"), sums: total },
        pick: ({ label, sums }) => DashEvidence.ofSlots(dash, label, sums.rows, cost),
        columns: [
          { label: new Map(choices).get(by) ?? "", value: (group) => group.label },
          figure(t("Requests"), count, (sums) => sums.requests),
          figure(t("Input"), tokens, (sums) => sums.input),
          figure(t("Output"), tokens, (sums) => sums.output),
          figure(t("Cache read"), tokens, (sums) => sums.cacheRead),
          figure(t("Cache write"), tokens, (sums) => sums.cacheWrite),
          figure(t("Hit rate"), percent, DashSum.cacheHitRate),
          figure(t("Savings"), money, (sums) => sums.savings),
          DashFacets.column(cost),
        ],
      }),
    });
  }

  /** @type {(dash: Dash, families: Family[]) => HTMLElement} */
  function sessionTable(dash, families) {
    const { slots } = dash.archive;
    const { money, percent, count } = DashUnits;
    /** @type {(isOwn: boolean) => (family: Family) => number | null} */
    const part =
      (isOwn) =>
      ({ key, sums }) =>
        DashSum.known(
          slots.cost,
          sums.rows.filter((row) => (slots.session[row] === key) === isOwn),
        );
    const minor = true;
    return DashPanel.create(dash, {
      ...{ id: "sessions", title: t("Sessions") },
      note: dash.scope.period.kind === "all" ? undefined : t("What each cost within the period"),
      table: () => ({
        rows: DashSum.ranked(families, ({ sums }) => sums.cost),
        limit: 10,
        columns: [
          ...DashEvidence.columns(dash, ({ key }) => key),
          { label: t("Requests"), unit: count, minor, value: ({ sums }) => sums.requests || null },
          {
            label: t("Hit rate"),
            unit: percent,
            minor,
            value: (f) => DashSum.cacheHitRate(f.sums),
          },
          { label: t("Own"), unit: money, minor, value: part(true) },
          { label: t("Subagents"), unit: money, minor, value: part(false) },
          DashFacets.column(DashUnits.measures().cost, { label: t("Total") }),
        ],
      }),
    });
  }

  /** @type {(dash: Dash) => DomChild} */
  function hitRate(dash) {
    const { archive, scope } = dash;
    const axis = DashTimeline.axis(dash);
    const parts = DashTimeline.spread(axis, archive.slots, scope.rows);
    const values = parts.map((part) => DashSum.cacheHitRate(DashSum.of(archive, part)));
    const label = t("Cache hit rate");
    const unit = DashUnits.percent;
    /** @type {DashMeasure} */
    const uncached = { label, unit: DashUnits.tokens, of: (sums) => sums.input + sums.cacheWrite };
    return DashTimeline.panel(dash, {
      ...{ id: "cache", title: label, note: t("Prompt tokens read from the cache"), span: 8 },
      ...{ axis, unit, asLines: true, alwaysLists: true },
      series: [{ label, colour: DashCharts.colour(0), values }],
      isEmpty: (i) => values[i] === null,
      list(i) {
        const title = t("{period}: uncached prompt tokens", { period: axis.buckets[i].label });
        DashEvidence.ofSlots(dash, title, parts[i], uncached);
      },
    });
  }

  /** @param {Dash} dash */
  function draw(dash) {
    const { archive, scope } = dash;
    const total = DashSum.of(archive, scope.rows);
    if (!total.requests) {
      const why = t("These sessions' logs record no tokens, so their cost is unknown.");
      return DashNotes.lacking(dash, t("No usage recorded"), why);
    }
    const families = DashSum.byFamily(archive, scope.rows);
    const { cost: measure } = DashUnits.measures();
    const { value: stack, control: controls } = DashTimeline.stacking(dash);
    /** @type {(facet: DashFacet, title: string) => HTMLElement} */
    const ranking = (facet, title) =>
      DashFacets.panel(dash, { facet, title, measure, total, coloured: facet === stack, span: 4 });
    const lead = DashNotes.costLead(dash, total);
    lead.append(" ", comparison(dash, total) || "");
    return [
      lead,
      tiles(dash, total, families),
      DashPanel.grid(
        total.cost !== null && [
          DashTimeline.stacked(dash, { measure, facet: stack, controls }),
          DashPanel.column(4, ranking("project", t("Projects")), ranking("model", t("Models"))),
          hitRate(dash),
          DashFacets.varies(dash, "agent") && ranking("agent", t("Agents")),
        ],
        DashPanel.column(12, gaps(dash, families), breakdown(dash, total)),
        sessionTable(dash, families),
      ),
      Dom.el(
        "p",
        { class: "caption" },
        t(
          "These are API-equivalent estimates: the logged tokens at list prices on the day of each request. A subscription or a discount is billed differently.",
        ),
      ),
      DashNotes.undated(dash),
    ];
  }

  /** @returns {DashView} */
  const view = () => ({ id: "cost", label: t("Cost"), draw });

  return { view };
})();
