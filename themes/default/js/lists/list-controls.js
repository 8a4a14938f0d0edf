/* global Dom, ListOrder, ListWords, Widgets, t */
"use strict";

/** Controls that lists share. An `update` brings one in line with the state. */
const ListControls = (() => {
  const MORE_ITEMS = 50;

  /**
   * Make each `th[data-sort]` sort the list.
   * @param {HTMLElement} head
   * @param {string[]} columns
   * @param {ListState} state
   */
  function sortable(head, columns, state) {
    const cells = Dom.all(head, "[data-sort]");
    for (const cell of cells) {
      const sort = cell.dataset.sort ?? "";
      const onclick = () => {
        const { column, ascending } = ListOrder.current(state.params, columns);
        const usual = ListOrder.startsAscending(sort);
        const reverse = column === sort && ascending === usual;
        state.set({ sort, order: reverse ? (usual ? "desc" : "asc") : "" });
      };
      Dom.fill(cell, Dom.el("button", { onclick }, cell.textContent));
    }
    return function update() {
      const { column, ascending } = ListOrder.current(state.params, columns);
      const direction = ascending ? "ascending" : "descending";
      for (const cell of cells) cell.ariaSort = cell.dataset.sort === column ? direction : null;
    };
  }

  /**
   * A box that filters by `q` as one types.
   * @param {string} label
   * @param {ListState} state
   */
  function textFilter(label, state) {
    const input = Dom.el("input", { type: "search", placeholder: label, "aria-label": label });
    input.oninput = () => state.set({ q: input.value }, { push: false });
    const update = () => {
      if (input.value !== state.get("q")) input.value = state.get("q");
    };
    return { element: Dom.el("div", { class: "search-box" }, input), input, update };
  }

  /**
   * @param {string} name of the parameter
   * @param {string} label
   * @param {[value: string, label: string][]} choices
   * @param {ListState} state
   */
  const segmented = (name, label, choices, state) =>
    Widgets.segmented(
      label,
      choices,
      () => state.get(name),
      (value) => state.set({ [name]: value }),
    );

  /**
   * Date fields in a menu. `onChange` gets each one's text, which may be empty.
   * @param {[label: string, value: string][]} fields
   * @param {(...values: string[]) => void} onChange
   */
  function dateFields(fields, onChange) {
    const onchange = () => onChange(...inputs.map((input) => input.value));
    /** @type {HTMLInputElement[]} */
    const inputs = fields.map(([, value]) =>
      Dom.el("input", { class: "field push", type: "date", value, onchange }),
    );
    return fields.map(([label], i) => Dom.el("label", null, label, inputs[i]));
  }

  /** On a phone, it shows and hides the menus that follow it. */
  function filtersButton() {
    const toggle = () => (button.ariaExpanded = String(button.ariaExpanded === "false"));
    const button = Widgets.button(Dom.icon("filter"), toggle, "square phone-only push");
    button.ariaExpanded = "false";
    button.ariaLabel = t("Filters");
    return button;
  }

  /**
   * A chip for each of these parameters that filters, which a click removes.
   * @type {(state: ListState, sessions: CatalogSession[], params?: URLSearchParams) => HTMLElement[]}
   */
  const filterChips = (state, sessions, params = state.params) =>
    [...params].flatMap(([name, value]) => {
      const label = ListWords.describe(name, value, sessions);
      const remove = () => state.change((all) => all.delete(name, value));
      return label ? Widgets.removableChip(label, remove) : [];
    });

  /** @type {(clear: () => void) => HTMLElement} the way out of an empty list */
  const clearButton = (clear) => Widgets.button(t("Clear filters"), clear);

  /**
   * How many items to show at first. A button for just one more would take that one's place.
   * @type {(items: unknown[], usual: number) => number}
   */
  const firstCount = ({ length }, usual) => (length === usual + 1 ? length : usual);

  /**
   * The first few items, and a button for more.
   * @template T
   * @param {T[]} items
   * @param {number} usual how many to show at first
   * @param {(item: T) => HTMLElement} draw
   * @param {(count: number) => void} [onMore]
   */
  function revealing(items, usual, draw, onMore) {
    let count = firstCount(items, usual);
    const button = Dom.el("button", { class: "button quiet small show-more" });
    const update = () => {
      button.textContent = t("{n} more", { n: items.length - count });
      button.hidden = items.length <= count;
    };
    button.onclick = () => {
      const added = items.slice(count, (count += MORE_ITEMS)).map(draw);
      button.before(...added);
      added[0].querySelector("a")?.focus({ preventScroll: true });
      onMore?.(count);
      update();
    };
    update();
    return [...items.slice(0, count).map(draw), button];
  }

  return {
    ...{ sortable, textFilter, segmented, dateFields, filtersButton, filterChips, clearButton },
    ...{ firstCount, revealing },
  };
})();
