/* global DashArchives, DashDays, DashFacets, DashPeriods, DashScopes, DashSum, Dom, FacetMenu, ListWords, Widgets, t */
"use strict";

/** The filters that all analytics pages share. It is made once, so its menus stay open. */
const DashFilterBar = (() => {
  const PRESETS = [7, 30, 90, 365];

  /** @type {(dash: Dash, period: DashPeriod | null, options?: {push?: boolean}) => void} */
  const show = ({ state }, period, options) =>
    state.change((params) => DashPeriods.write(params, period), options);

  /**
   * A facet's values with their sessions, under all the other filters.
   * @type {(dash: Dash, facet: DashFacet) => DomChild}
   */
  function facetChoices(dash, facet) {
    const { archive, scope, state } = dash;
    const others = new URLSearchParams(state.params);
    const names = [facet, `not-${facet}`];
    const chosen = names.flatMap((name) => others.getAll(name));
    for (const name of names) others.delete(name);
    const wider = DashScopes.select(archive, others, scope.period);
    const valueOf = wider.valueOf(facet);
    // Values of other periods are offered too, after those of this one.
    const counts = new Map([...chosen, ...wider.undated().map(valueOf)].map((value) => [value, 0]));
    for (const { key, sums } of DashSum.by(archive, wider.rows, valueOf)) {
      // Some models are used by subagents alone.
      counts.set(key, sums.sessions + (facet === "model" ? sums.subagents : 0));
    }
    const options = DashSum.ranked(counts, ([, count]) => count).map(([value, count]) => ({
      ...{ value, count },
      label: DashFacets.label(dash, facet, value),
    }));
    return FacetMenu.choices(facet, options, state);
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

  /** @type {(label: string, day: number) => [HTMLElement, HTMLInputElement]} */
  function dateField(label, day) {
    const value = Number.isFinite(day) ? DashDays.iso(day) : "";
    const input = Dom.el("input", { class: "field push", type: "date", value });
    return [Dom.el("label", null, label, input), input];
  }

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
    const [fromLine, from] = dateField(t("From"), period.from);
    const [toLine, to] = dateField(t("Until"), period.to);
    from.onchange = to.onchange = () => {
      const [first, last] = [DashDays.parse(from.value), DashDays.parse(to.value)];
      show(dash, DashPeriods.between(first ?? -Infinity, last ?? Infinity), { push: false });
    };
    return [buttons, Dom.el("hr"), fromLine, toLine];
  }

  /** @param {Dash} dash */
  function dayChoice(dash) {
    const { kind, from } = dash.scope.period;
    const [line, input] = dateField(t("Go to"), from);
    input.onchange = () => {
      const day = DashDays.parse(input.value);
      const around = DashPeriods.around[kind === "week" ? "week" : "day"];
      if (day !== null) show(dash, around(day), { push: false });
    };
    return line;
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
    if (!skips) return DashPeriods.shifted(period, direction);
    return DashPeriods.around[period.kind === "week" ? "week" : "day"](day);
  }

  /** @type {(dash: Dash, withPeriod: boolean) => DomChild} */
  function activeChips(dash, withPeriod) {
    const { archive, scope, state } = dash;
    const chips = [...DashScopes.only(state.params, DashScopes.FILTERS)].flatMap(
      ([name, value]) => {
        const label = ListWords.describe(name, value, archive.sessions);
        const remove = () => state.change((params) => params.delete(name, value));
        return label ? [Widgets.removableChip(label, remove)] : [];
      },
    );
    if (withPeriod && !["all", "month"].includes(scope.period.kind)) {
      chips.unshift(Widgets.removableChip(DashPeriods.label(scope.period), () => show(dash, null)));
    }
    const clear = () =>
      state.change((params) => {
        for (const name of DashScopes.FILTERS) params.delete(name);
        if (withPeriod && !["all", "month"].includes(scope.period.kind)) {
          DashPeriods.write(params, null);
        }
      });
    return [chips, chips.length > 1 && Widgets.button(t("Clear all"), clear, "quiet small")];
  }

  /** @type {(dash: Dash, facet: DashFacet) => boolean} with one value, it has nothing to offer */
  function varies({ archive: { sessions, slots } }, facet) {
    if (facet === "model") return slots.models.filter(Boolean).length > 1;
    return sessions.some((session) => session[facet] !== sessions[0][facet]);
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
    const lengths = /** @type {const} */ (["day", "week"]).map((kind) => {
      const lastDay = () => now().scope.days.at(-1) ?? now().scope.period.from;
      const onclick = () => show(now(), DashPeriods.around[kind](lastDay()));
      return el("button", { value: kind, onclick }, kind === "day" ? t("Day") : t("Week"));
    });

    const facets = DashScopes.FACETS.map((facet) =>
      FacetMenu.chip(names[facet], () => facetChoices(now(), facet)),
    );
    const unfold = Widgets.button(
      icon("filter"),
      () => (unfold.ariaExpanded = String(unfold.ariaExpanded === "false")),
      "square phone-only push",
    );
    Object.assign(unfold, { ariaExpanded: "false", ariaLabel: t("Filters") });
    const active = el("div", { class: "chips dash-active" });
    const toolbar = el(
      "div",
      { class: "toolbar list-toolbar dash-filters" },
      el("div", { class: "dash-period" }, arrows[0], menu, arrows[1]),
      short ? el("div", { class: "segmented" }, lengths) : allTime,
      unfold,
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
      allTime.hidden = !dash.archive.days.length;
      for (const button of lengths) button.ariaPressed = String(button.value === period.kind);
      for (const [i, chip] of facets.entries()) chip.hidden = !varies(dash, DashScopes.FACETS[i]);
      Dom.fill(active, activeChips(dash, !short));
    }
    return { element: toolbar, update };
  }

  return { create, show };
})();
