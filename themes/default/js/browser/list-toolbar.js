/* global Dialog, Dom, FacetMenu, ListControls, ListFilters, ListOrder, ListRows, ListWords, Widgets, t */
"use strict";

/** The session list's filters, grouping and layout. */
const ListToolbar = (() => {
  const CHIPS = ["project", "agent", "model", "grade", "status"];
  const RECENT_HOURS = [1, 24, 7 * 24, 30 * 24, 90 * 24];
  const GROUPS = ["project", "agent", "status", "outcome", "grade", "machine"];

  /** @param {URLSearchParams} params */
  function groupingOf(params) {
    const group = GROUPS.find((name) => name === params.get("group"));
    return group ?? (params.get("view") === "board" ? "status" : "");
  }

  /** @type {(facet: string, tree: SessionForest, state: ListState) => DomChild} */
  function facetChoices(facet, tree, state) {
    /** @param {URLSearchParams} others */
    function count(others) {
      const now = Date.now() / 1000;
      const valuesOf = ListFilters.FACETS[facet];
      // Some models are used by subagents alone.
      if (facet === "model") {
        return FacetMenu.tally(tree.order.filter(ListFilters.matcher(others, now)), valuesOf);
      }
      // As in the list's heading, a subagent that has a row of its own is still no session.
      const rows = [...ListRows.select(tree, others, now).keys()];
      const offered = new Map(rows.flatMap(valuesOf).map((value) => [value, 0]));
      return new Map([
        ...offered,
        ...FacetMenu.tally(
          rows.filter((s) => !s.parent),
          valuesOf,
        ),
      ]);
    }
    return FacetMenu.choices(facet, state, count, (v) =>
      ListWords.valueLabel(facet, v, tree.order),
    );
  }

  /** @param {ListState} state */
  function dateChoices(state) {
    const { el } = Dom;
    const presets = RECENT_HOURS.map((hours) => {
      const recent = String(hours);
      const onclick = () => state.set({ recent, from: "", to: "", day: "" });
      const pressed = state.get("recent") === recent;
      return el("button", { onclick, "aria-pressed": pressed }, ListWords.recentLabel(hours));
    });
    const fields = ListControls.dateFields(
      [
        [t("From"), state.get("from") || state.get("day")],
        [t("Until"), state.get("to") || state.get("day")],
      ],
      (from, to) => state.set({ from, to, day: "", recent: "" }, { push: false }),
    );
    return [presets, el("hr"), fields];
  }

  /** @type {(name: string, label: string, state: ListState) => HTMLElement} */
  function numberField(name, label, state) {
    const input = Dom.el("input", { class: "field", type: "number", min: 0, step: "any" });
    input.value = state.get(name);
    input.placeholder = name.startsWith("min-") ? t("min") : t("max");
    input.ariaLabel = `${label}, ${input.placeholder}`;
    input.oninput = () => state.set({ [name]: input.value }, { push: false });
    return input;
  }

  /** @type {(name: string, label: string, state: ListState) => HTMLElement} */
  function flagField(name, label, state) {
    /** @type {[string, string][]} */
    const choices = [
      ["", t("Show")],
      ["only", t("Only")],
      ["hide", t("Leave out")],
    ];
    return ListControls.segmented(name, label, choices, state).element;
  }

  /** @type {(facets: string[], tree: SessionForest, state: ListState) => void} */
  function openMore(facets, tree, state) {
    const { el } = Dom;
    const names = ListWords.names();
    /** @type {(name: string, ...controls: DomChild[]) => HTMLElement} */
    const line = (name, ...controls) =>
      el("div", { class: "filter-line" }, el("span", null, names[name]), controls);
    const ranges = Object.keys(ListFilters.RANGES).map((name) =>
      line(
        name,
        ["min-", "max-"].map((end) => numberField(end + name, names[name], state)),
      ),
    );
    const flags = Object.keys(ListFilters.FLAGS).map((name) =>
      line(name, flagField(name, names[name], state)),
    );
    const lists = facets.map((facet) =>
      el(
        "section",
        { class: "facet-panel" },
        el("h3", null, names[facet]),
        facetChoices(facet, tree, state),
      ),
    );
    const dialog = Dialog.open({
      title: t("More filters"),
      class: "wide",
      body: el(
        "div",
        { class: "more-filters" },
        el("div", null, flags),
        el("div", null, ranges),
        lists,
      ),
      footer: Widgets.button(t("Done"), () => dialog.close(), "primary"),
    });
  }

  /** @param {ListState} state */
  function arrangeChoices(state) {
    /** @type {Record<string, string>} */
    const names = {
      ...ListWords.names(),
      "": t("Nothing"),
      date: t("Last active"),
      title: t("Title"),
      active: t("Active time"),
      files: t("Lines changed"),
    };
    const columns = Object.keys(ListRows.COLUMNS);
    /** @type {(heading: string, values: string[], current: string, choose: (value: string) => void) => DomChild} */
    const section = (heading, values, current, choose) => [
      Dom.el("p", { class: "menu-heading" }, heading),
      values.map((value) =>
        Dom.el(
          "button",
          { "aria-pressed": value === current, onclick: () => choose(value) },
          names[value],
        ),
      ),
    ];
    const groups = state.get("view") === "board" ? GROUPS : ["", ...GROUPS];
    const { column } = ListOrder.current(state.params, columns);
    return {
      group: section(t("Group by"), groups, groupingOf(state.params), (group) =>
        state.set({ group }),
      ),
      sort: section(t("Sort by"), columns, column, (sort) => state.set({ sort, order: "" })),
    };
  }

  /**
   * @param {ListState} state
   * @param {() => SessionForest} treeNow
   */
  function create(state, treeNow) {
    const { el, icon } = Dom;
    const names = ListWords.names();
    const text = ListControls.textFilter(t("Filter by title"), state);
    const facetChips = CHIPS.map((facet) =>
      FacetMenu.chip(names[facet], () => facetChoices(facet, treeNow(), state)),
    );
    const starred = el("button", { class: "chip" }, icon("star"), el("span", null, names.starred));
    starred.onclick = () => state.set({ starred: state.get("starred") === "only" ? "" : "only" });

    /** A filter with a single value has nothing to offer. */
    function varies(/** @type {string} */ facet) {
      const [valuesOf, { order }] = [ListFilters.FACETS[facet], treeNow()];
      const first = order.length ? valuesOf(order[0])[0] : "";
      return order.some((session) => valuesOf(session).some((value) => value !== first));
    }
    const more = el("button", { class: "chip" }, icon("filter"), el("span", null, t("More")));
    more.ariaLabel = t("More filters");
    more.onclick = () =>
      openMore(["outcome", "ending", "machine"].filter(varies), treeNow(), state);

    const groupLabel = el("span");
    /** @type {[string, string][]} */
    const layouts = [
      ["", t("List")],
      ["board", t("Board")],
    ];
    const layout = ListControls.segmented("view", t("Layout"), layouts, state);
    const active = el("div", { class: "chips active-filters" });
    const toolbar = el(
      "div",
      { class: "toolbar list-toolbar" },
      text.element,
      ListControls.filtersButton(),
      el(
        "div",
        { class: "chips facets" },
        facetChips,
        FacetMenu.chip(t("Date"), () => dateChoices(state)),
        starred,
        more,
      ),
      el(
        "div",
        { class: "chips arrangement" },
        FacetMenu.chip(t("Sort"), () => arrangeChoices(state).sort),
        FacetMenu.chip(groupLabel, () => arrangeChoices(state).group),
        layout.element,
      ),
    );

    function update() {
      text.update();
      layout.update();
      for (const [index, chip] of facetChips.entries()) chip.hidden = !varies(CHIPS[index]);
      starred.ariaPressed = String(state.get("starred") === "only");
      const name = names[groupingOf(state.params)];
      groupLabel.textContent = name ? t("Group: {name}", { name }) : t("Group");
      const chips = ListControls.filterChips(state, treeNow().order);
      const clear = () => state.change(ListFilters.clear);
      Dom.fill(
        active,
        chips,
        chips.length > 1 && Widgets.button(t("Clear all"), clear, "quiet small"),
      );
    }
    return { elements: [toolbar, active], update, focusText: () => text.input.focus() };
  }

  return { create, groupingOf };
})();
