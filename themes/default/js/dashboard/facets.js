/* global DashCharts, DashEvidence, DashPanel, DashSum, DashUnits, Dom, Format, ListWords, t */
"use strict";

/** Sums by project, agent or model, and the panels that rank them. */
const DashFacets = (() => {
  /** More colours than this cannot be told apart, so the rest are "Other". */
  const COLOURED = 5;

  /** @type {(dash: Dash, facet: DashFacet, value: string) => string} */
  const label = ({ archive }, facet, value) =>
    facet === "model" && !value
      ? t("Unknown model")
      : ListWords.valueLabel(facet, value, archive.sessions);

  /** @type {(dash: Dash, values: Partial<Record<DashFacet, string>>) => void} */
  const filter = ({ state }, values) =>
    state.change((params) => {
      for (const [facet, value] of Object.entries(values)) params.set(facet, value);
    });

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
      colour: rank < COLOURED ? DashCharts.colour(rank) : DashCharts.OTHER,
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

  /** @type {(measure: DashMeasure, sums: DashSums) => string} */
  const text = ({ unit, of }, sums) =>
    unit === DashUnits.money && sums.cost === null ? costText(sums) : unit.format(of(sums));

  /** @type {(sums: DashSums) => DashTipContent["lines"]} */
  const tipLines = (sums) =>
    Object.values(DashUnits.measures()).map((measure) => [measure.label, text(measure, sums)]);

  /**
   * @param {Dash} dash
   * @param {{facet: DashFacet, title: string, measure: DashMeasure, total: DashSums,
   *   coloured?: boolean, span?: number}} options `coloured` matches the bars to the timeline
   */
  function panel(dash, { facet, title, measure, total, coloured, span }) {
    const groups = ranked(dash, facet, measure.of);
    const id = `${facet}s`;
    /** @param {{key: string, label: string, sums: DashSums}} group */
    const isInForce = ({ key }) => groups.length === 1 && dash.state.params.has(facet, key);
    /** @type {(group: {key: string, label: string, sums: DashSums}) => void} */
    const pick = (group) =>
      isInForce(group)
        ? DashEvidence.ofSlots(dash, group.label, group.sums.rows, measure)
        : filter(dash, { [facet]: group.key });
    const items = groups.slice(0, COLOURED).map((group) => ({
      label: group.label,
      value: measure.of(group.sums),
      text: text(measure, group.sums),
      colour: coloured ? group.colour : "var(--series-plain)",
      tip: () => ({
        title: group.label,
        lines: tipLines(group.sums),
        action: isInForce(group) ? t("Click to list its sessions") : t("Click to filter"),
      }),
      pick: () => pick(group),
    }));
    const showAll = () => dash.state.change((params) => params.append("table", id));
    const rest = groups.length - COLOURED;
    return DashPanel.create(dash, {
      ...{ id, title, span },
      chart: () => [
        DashCharts.bars(items, measure.unit, measure.of(total)),
        rest > 0 &&
          Dom.el(
            "button",
            { class: "link-button dash-rest", onclick: showAll },
            t("{n} more", { n: rest }),
          ),
      ],
      table: () => ({
        ...{ rows: groups, pick },
        columns: [
          { label: ListWords.names()[facet], value: (group) => group.label },
          column(measure),
          {
            label: t("Share"),
            unit: DashUnits.percent,
            value: ({ sums }) => DashSum.ratio(measure.of(sums), measure.of(total)),
          },
        ],
      }),
    });
  }

  return { COLOURED, label, filter, ranked, costText, text, column, tipLines, panel };
})();
