/* global Dom, ListOrder */
"use strict";

/** Controls that every list has. Each gives an `update` that brings it in line with the state. */
const ListControls = (() => {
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
   * @param {[value: string, label: DomChild][]} choices
   * @param {ListState} state
   */
  function segmented(name, label, choices, state) {
    const buttons = choices.map(([value, text]) =>
      Dom.el("button", { value, onclick: () => state.set({ [name]: value }) }, text),
    );
    const update = () => {
      for (const button of buttons) button.ariaPressed = String(button.value === state.get(name));
    };
    const element = Dom.el("div", { class: "segmented", role: "group" }, buttons);
    element.ariaLabel = label;
    return { element, update };
  }

  /**
   * The first `count` items, and a button for more.
   * @template T
   * @param {T[]} items
   * @param {(item: T) => HTMLElement} draw
   * @param {{count: number, label: (rest: number) => string, onMore?: (count: number) => void}} options
   * @returns {HTMLElement[]}
   */
  function revealing(items, draw, { count, label, onMore }) {
    const button = Dom.el("button", { class: "button quiet show-more" });
    const update = () => {
      button.textContent = label(items.length - count);
      button.hidden = items.length <= count;
    };
    button.onclick = () => {
      const added = items.slice(count, (count += 50)).map(draw);
      button.before(...added);
      added[0].querySelector("a")?.focus({ preventScroll: true });
      onMore?.(count);
      update();
    };
    update();
    return [...items.slice(0, count).map(draw), button];
  }

  return { sortable, textFilter, segmented, revealing };
})();
