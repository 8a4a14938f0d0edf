/* global DashArchives, DashPeriods, ListFilters */
"use strict";

/** Which rows the filters select. A subagent goes wherever its session goes. */
const DashScopes = (() => {
  /** @type {DashFacet[]} */
  const FACETS = ["project", "agent", "model", "machine"];
  const FLAGS = ["single-turn", "automated"];
  /** The parameters, besides the period's, that every page shares. */
  const FILTERS = [...FACETS.flatMap((facet) => [facet, `not-${facet}`]), ...FLAGS];

  /** @type {(params: URLSearchParams, names: string[]) => URLSearchParams} */
  const only = (params, names) =>
    new URLSearchParams([...params].filter(([name]) => names.includes(name)));

  /** @param {URLSearchParams} params */
  const filtersModels = (params) => params.has("model") || params.has("not-model");

  /**
   * @param {DashArchive} archive
   * @param {URLSearchParams} params
   * @param {DashPeriod} period
   */
  function select({ sessions, slots }, params, period) {
    const ofSessions = FILTERS.filter((name) => !name.endsWith("model"));
    const matches = ListFilters.matcher(only(params, ofSessions), 0);
    const sessionIsIn = slots.top.map(
      (top, row) => !sessions[row].hidden && matches(sessions[top]),
    );
    const keepsModel = ListFilters.valueTest(params, "model");
    const modelIsIn = slots.models.map((model) => keepsModel([model]));

    /**
     * The selected rows of a table. One without a time belongs to no period but all time.
     * @param {DashRows} table
     */
    function rowsOf({ session, hour: hours, model }, { kind, from, to } = period) {
      const [first, end] = [from * 24, (to + 1) * 24];
      /** @type {number[]} */
      const rows = [];
      for (let row = 0; row < session.length; row++) {
        const hour = hours[row];
        const inPeriod = hour === null ? kind === "all" : hour >= first && hour < end;
        if (inPeriod && sessionIsIn[session[row]] && modelIsIn[model[row]]) rows.push(row);
      }
      return rows;
    }

    /** @type {(session: number) => ListedSession} */
    const topOf = (session) => sessions[slots.top[session]];

    /**
     * Gives a row's value of a facet, as the URL spells it.
     * @param {DashFacet} facet
     * @param {DashRows} table
     * @returns {(row: number) => string}
     */
    function valueOf(facet, { session, model } = slots) {
      if (facet === "model") return (row) => slots.models[model[row]];
      const values = slots.top.map((top) => sessions[top][facet] ?? "");
      return (row) => values[session[row]];
    }

    const rows = rowsOf(slots);
    /** The selected slots of any date. */
    const undated = () => (period.kind === "all" ? rows : rowsOf(slots, DashPeriods.ALL));
    return {
      period,
      rows,
      days: DashArchives.daysOf(slots, rows),
      undated,
      rowsOf,
      topOf,
      valueOf,
    };
  }

  return { FACETS, FLAGS, FILTERS, only, filtersModels, select };
})();
