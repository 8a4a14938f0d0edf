/* global DashEvidence, DashFacets, DashPanel, DashSum, Dom, t */
"use strict";

/** A measure by project and model, shaded by size. */
const DashMatrix = (() => {
  const MODELS = 5;

  /** @type {(dash: Dash, measure: DashMeasure, total: DashSums) => HTMLElement | null} */
  function panel(dash, measure, total) {
    const { archive } = dash;
    const { slots } = archive;
    const projects = DashFacets.ranked(dash, "project", measure.of);
    const models = DashFacets.ranked(dash, "model", measure.of);
    if (projects.length < 2 || models.length < 2) return null;
    const named = models.length === MODELS + 1 ? models : models.slice(0, MODELS);
    const keys = new Set(named.map(({ key }) => key));
    const columns = slots.models.map((model) => (keys.has(model) ? model : null));

    /** @typedef {{key: string | null, label: string, sums: DashSums}} Line */
    /** @type {Map<Line, Map<string | null, DashSums>>} */
    const worked = new Map();
    /** Only the rows that are shown are worked out. */
    function cellOf(/** @type {Line} */ line, /** @type {string | null} */ model) {
      if (!worked.has(line)) {
        const parts = DashSum.by(archive, line.sums.rows, (row) => columns[slots.model[row]]);
        worked.set(line, new Map(parts.map(({ key, sums }) => [key, sums])));
      }
      return worked.get(line)?.get(model);
    }
    const largest = measure.of(projects[0].sums) || 1;

    /** @type {(model: {key: string | null, label: string}) => DashColumn<Line>} */
    const column = ({ key: model, label }) => ({
      ...{ label, unit: measure.unit, minor: true },
      value(line) {
        const sums = cellOf(line, model);
        return sums ? measure.of(sums) : null;
      },
      cell(line) {
        const [sums, project] = [cellOf(line, model), line.key];
        if (!sums) return null;
        const text = DashFacets.text(measure, sums);
        if (project === null) return text;
        const style = `--share:${Math.sqrt((measure.of(sums) ?? 0) / largest)}`;
        const onclick = () =>
          DashEvidence.ofSlots(dash, `${line.label} · ${label}`, sums.rows, measure);
        return Dom.el("button", { class: "dash-heat", style, onclick }, text);
      },
    });
    const rest = models.length > named.length ? [{ key: null, label: t("Other") }] : [];
    return DashPanel.create(dash, {
      id: "projects-by-model",
      title: t("Projects by model"),
      note: measure.label,
      table: () => ({
        rows: projects,
        limit: 8,
        total: { key: null, label: t("Total"), sums: total },
        pick: ({ key }) => DashFacets.filter(dash, "project", key),
        columns: [
          { label: t("Project"), value: (line) => line.label },
          ...[...named, ...rest].map(column),
          DashFacets.column(measure, { label: t("Total") }),
        ],
      }),
    });
  }

  return { panel };
})();
