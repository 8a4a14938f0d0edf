/* global DashArchives, DashFacets, DashPeriods, DashScopes, DashSum, Days, Dom, FacetMenu, ListControls, ListWords, Widgets, t */
"use strict";

/** The filters that all analytics pages share. It is made once, so its menus stay open. */
const DashFilterBar = (() => {
  const PRESETS = [7, 30, 90, 365];

  /** @type {(dash: Dash, period: DashPeriod | null, options?: {push?: boolean}) => void} */
  const show = ({ state }, period, options) =>
    state.change((params) => DashPeriods.write(params, period), options);

  /** @type {(dash: Dash, facet: DashFacet) => DomChild} */
  function facetChoices(dash, facet) {
    const { archive, scope, state } = dash;
    /** @param {URLSearchParams} others */
    function count(others) {
      const wider = DashScopes.select(archive, others, scope.period);
      const valueOf = wider.valueOf(facet);
      // Values of other periods are offered too, after those of this one.
      const counts = new Map(wider.undated().map((row) => [valueOf(row), 0]));
      for (const { key, sums } of DashSum.by(archive, wider.rows, valueOf)) {
        // Some models are used by subagents alone.
        counts.set(key, sums.sessions + (facet === "model" ? sums.subagents : 0));
      }
      return counts;
    }
    return FacetMenu.choices(facet, state, count, (value) => DashFacets.label(dash, facet, value));
  }

  /** @param {Dash} dash */
  function flagChoices({ state }) {
    return DashScopes.FLAGS.map((flag) => {
      const box = Dom.el("input", { type: "checkbox", checked: state.get(flag) !== "hide" });
      box.onchange = () => state.set({ [flag]: box.checked ? "" : "hide" });
      const label = flag === "automated" ? t("Automated sessions") : t("Single-turn sessions");
      return Dom.el("label", null, box, label);
    });
  }

  /** @param {number} day as a date field holds it */
  const fieldValue = (day) => (Number.isFinite(day) ? Days.iso(day) : "");

  /** @param {Dash} dash */
  function periodChoices(dash) {
    const { period } = dash.scope;
    const { today } = dash.archive;
    const presets = [
      DashPeriods.latestMonth(dash.archive),
      ...PRESETS.map((length) => DashPeriods.recent(length, today)),
    ].filter((preset) => preset.kind !== "all");
    const buttons = [...presets, DashPeriods.ALL].map((preset) => {
      const label = DashPeriods.label(preset);
      const pressed = label === DashPeriods.label(period);
      return Dom.el(
        "button",
        { "aria-pressed": pressed, onclick: () => show(dash, preset) },
        label,
      );
    });
    const fields = ListControls.dateFields(
      [
        [t("From"), fieldValue(period.from)],
        [t("Until"), fieldValue(period.to)],
      ],
      (from, to) => {
        const typed = DashPeriods.between(
          Days.parse(from) ?? -Infinity,
          Days.parse(to) ?? Infinity,
        );
        show(dash, typed, { push: false });
      },
    );
    return [buttons, Dom.el("hr"), fields];
  }

  /** @param {Dash} dash */
  function dayChoice(dash) {
    const { period } = dash.scope;
    return ListControls.dateFields([[t("Go to"), fieldValue(period.from)]], (typed) => {
      const day = Days.parse(typed);
      if (day !== null) show(dash, DashPeriods.movedTo(period, day), { push: false });
    });
  }

  /**
   * Where an arrow leads, or null if no activity lies that way.
   * @param {Dash} dash
   * @param {number} direction
   * @param {boolean} skips whether to pass over days and weeks without activity
   */
  function neighbour({ archive, scope }, direction, skips) {
    const { period } = scope;
    if (!DashPeriods.isBounded(period)) return null;
    const days = skips ? DashArchives.daysOf(archive.slots, scope.undated()) : archive.days;
    const day =
      direction < 0 ? days.findLast((d) => d < period.from) : days.find((d) => d > period.to);
    if (day === undefined) return null;
    return skips ? DashPeriods.movedTo(period, day) : DashPeriods.shifted(period, direction);
  }

  /** @type {(dash: Dash, withPeriod: boolean) => DomChild} */
  function activeChips(dash, withPeriod) {
    const { archive, scope, state } = dash;
    const filters = DashScopes.only(state.params, DashScopes.FILTERS);
    const chips = ListControls.filterChips(state, archive.sessions, filters);
    const hasPeriod = withPeriod && !["all", "month"].includes(scope.period.kind);
    if (hasPeriod) {
      chips.unshift(Widgets.removableChip(DashPeriods.label(scope.period), () => show(dash, null)));
    }
    const clear = () =>
      state.change((params) => {
        for (const name of DashScopes.FILTERS) params.delete(name);
        if (hasPeriod) DashPeriods.write(params, null);
      });
    return [chips, chips.length > 1 && Widgets.button(t("Clear all"), clear, "quiet small")];
  }

  /**
   * @param {() => Dash} now
   * @param {DashPageSpec} page
   */
  function create(now, { short = false }) {
    const { el, icon } = Dom;
    const names = ListWords.names();
    const label = el("span", { "data-period": true });
    const menu = FacetMenu.chip(label, () => (short ? dayChoice : periodChoices)(now()));
    const arrows = [-1, 1].map((direction) => {
      const go = () => show(now(), neighbour(now(), direction, short));
      const arrow = Widgets.button(
        icon(`chevron-${direction < 0 ? "left" : "right"}`),
        go,
        "square",
      );
      arrow.title = arrow.ariaLabel = direction < 0 ? t("Earlier") : t("Later");
      return arrow;
    });

    const allTime = el("button", { class: "chip" });
    allTime.onclick = () => {
      const { scope, archive } = now();
      const isAll = scope.period.kind === "all";
      show(now(), isAll ? DashPeriods.latestMonth(archive) : DashPeriods.ALL);
    };
    /** @type {["day" | "week", string][]} */
    const kinds = [
      ["day", t("Day")],
      ["week", t("Week")],
    ];
    const length = Widgets.segmented(
      t("Interval"),
      kinds,
      () => (now().scope.period.kind === "week" ? "week" : "day"),
      (kind) => {
        const { days, period } = now().scope;
        show(now(), DashPeriods.around[kind](days.at(-1) ?? period.from));
      },
    );

    const facets = DashScopes.FACETS.map((facet) =>
      FacetMenu.chip(names[facet], () => facetChoices(now(), facet)),
    );
    const active = el("div", { class: "chips active-filters" });
    const toolbar = el(
      "div",
      { class: "toolbar list-toolbar dash-filters" },
      el("div", { class: "dash-period" }, arrows[0], menu, arrows[1]),
      short ? length.element : allTime,
      ListControls.filtersButton(),
      el(
        "div",
        { class: "chips dash-facets no-print" },
        facets,
        FacetMenu.chip(t("Include"), () => flagChoices(now())),
      ),
      active,
    );

    function update() {
      const dash = now();
      const { period } = dash.scope;
      label.textContent = DashPeriods.label(period);
      for (const [i, arrow] of arrows.entries()) arrow.disabled = !neighbour(dash, i || -1, short);
      allTime.textContent = period.kind === "all" ? t("Latest month") : t("All time");
      allTime.hidden = period.kind === "all" && dash.archive.days.length < 2;
      length.update();
      for (const [i, chip] of facets.entries())
        chip.hidden = !DashFacets.varies(dash, DashScopes.FACETS[i]);
      Dom.fill(active, activeChips(dash, !short));
    }
    return { element: toolbar, update };
  }

  return { create, show };
})();
