/* global DashCharts, DashEvidence, DashRanking, DashSum, DashUnits, Format, ListWords, t */
"use strict";

/** Sums by project, agent or model, and the panels that rank them. */
const DashFacets = (() => {
  /** More colours than this cannot be told apart, so the rest are "Other". */
  const COLOURED = 5;

  /** @param {number} rank */
  const colour = (rank) => (rank < COLOURED ? DashCharts.colour(rank) : DashCharts.OTHER);

  /** @type {(dash: Dash, facet: DashFacet, value: string) => string} */
  const label = ({ archive }, facet, value) =>
    facet === "model" && !value
      ? t("Unknown model")
      : ListWords.valueLabel(facet, value, archive.sessions);

  /** @type {(dash: Dash, facet: DashFacet) => boolean} whether the site has more than one */
  function varies({ archive: { sessions, slots } }, facet) {
    if (facet === "model") return slots.models.filter(Boolean).length > 1;
    return sessions.some((session) => session[facet] !== sessions[0][facet]);
  }

  /** @type {(dash: Dash, facet: DashFacet, value: string) => void} */
  const filter = ({ state }, facet, value) => state.change((params) => params.set(facet, value));

  /** @type {WeakMap<DashScope, Map<DashFacet, {key: string, sums: DashSums}[]>>} */
  const remembered = new WeakMap();

  /**
   * The selected slots by one facet, largest first.
   * @param {Dash} dash
   * @param {DashFacet} facet
   * @param {DashMeasure["of"]} of
   */
  function ranked(dash, facet, of) {
    const { archive, scope } = dash;
    const known = remembered.get(scope) ?? new Map();
    /** @type {{key: string, sums: DashSums}[]} */
    const groups = known.get(facet) ?? DashSum.by(archive, scope.rows, scope.valueOf(facet));
    remembered.set(scope, known.set(facet, groups));
    // A prompt that nothing answered has no model, which is worth a row only where it counts.
    const telling = groups.filter(
      ({ key, sums }) => key || facet !== "model" || of(sums) || sums.requests,
    );
    return DashSum.ranked(telling, ({ sums }) => of(sums)).map(({ key, sums }, rank) => ({
      ...{ key, sums, label: label(dash, facet, key) },
      colour: colour(rank),
    }));
  }

  /** @param {DashSums} sums unknown is never zero */
  function costText({ cost, requests }) {
    if (cost !== null) return Format.money(cost);
    return requests ? t("Unpriced") : t("Not recorded");
  }

  /**
   * @param {DashMeasure} measure
   * @param {Partial<DashColumn<{sums: DashSums}>>} [more]
   * @returns {DashColumn<{sums: DashSums}>}
   */
  const column = ({ label, unit, of }, more) => ({
    ...{ label, unit, value: ({ sums }) => of(sums) },
    cell: ({ sums }) => text({ label, unit, of }, sums),
    ...more,
  });

  /** @param {DashMeasure} main the one that a phone keeps on the first line */
  const columns = (main) =>
    Object.values(DashUnits.measures()).map((m) => column(m, { minor: m.label !== main.label }));

  /** @type {(measure: DashMeasure, sums: DashSums) => string} */
  const text = ({ unit, of }, sums) =>
    unit === DashUnits.money && sums.cost === null ? costText(sums) : unit.format(of(sums));

  /** @type {(sums: DashSums) => DashTipContent["lines"]} */
  const tipLines = (sums) =>
    Object.values(DashUnits.measures()).map((measure) => [measure.label, text(measure, sums)]);

  /**
   * @param {Dash} dash
   * @param {{facet: DashFacet, title: string, measure: DashMeasure, total: DashSums,
   *   coloured: boolean, span?: number}} options `coloured` matches the bars to the timeline
   */
  function panel(dash, { facet, title, measure, total, coloured, span }) {
    const groups = ranked(dash, facet, measure.of);
    const isInForce = groups.length === 1 && dash.state.params.has(facet, groups[0].key);
    /** @param {{sums: DashSums}} group */
    const share = ({ sums }) => DashSum.ratio(measure.of(sums), measure.of(total));
    const others = Object.values(DashUnits.measures()).filter((m) => m.label !== measure.label);
    return DashRanking.panel(dash, {
      ...{ id: `${facet}s`, title, span, rows: groups, limit: COLOURED },
      /** @type {DashColumn<(typeof groups)[number]>[]} */
      columns: [
        { label: ListWords.names()[facet], value: (group) => group.label },
        column(measure),
        { label: t("Share"), unit: DashUnits.percent, value: share },
        ...others.map((other) => column(other, { csvOnly: true })),
      ],
      aside: (group) => share(group) !== null && Format.percent(share(group)),
      colour: (group) => coloured && group.colour,
      action: isInForce ? undefined : t("Click to filter"),
      pick: ({ key, label, sums }) =>
        isInForce
          ? DashEvidence.ofSlots(dash, label, sums.rows, measure)
          : filter(dash, facet, key),
    });
  }

  return {
    COLOURED,
    colour,
    label,
    varies,
    filter,
    ranked,
    costText,
    text,
    column,
    columns,
    tipLines,
    panel,
  };
})();
