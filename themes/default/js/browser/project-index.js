/* global Dom, ListControls, ListFilters, ListOrder, ListStates, Page, Site, Widgets, t */
"use strict";

// Sorts and filters the table of projects, which the build has drawn.
Page.register("browser/projects", (root, signal) => {
  const [table] = Dom.all(root, ".project-table");
  if (!table) return;
  /** @param {ParentNode} page */
  const rowsOf = (page) =>
    Dom.all(page, ".project-table tbody tr").map((row) => ({
      element: document.importNode(row, true),
      facts: JSON.parse(row.dataset.facts ?? ""),
    }));
  let rows = rowsOf(root);
  const names = ["date", ...Object.keys(rows[0].facts)];
  /** @type {Record<string, (row: (typeof rows)[number]) => string | number | null>} */
  const columns = Object.fromEntries(names.map((name) => [name, (row) => row.facts[name]]));
  const state = ListStates.create(draw, signal);
  const text = ListControls.textFilter(t("Filter by name"), state);
  const updateHead = ListControls.sortable(table, names, state);

  function draw() {
    const holdsWords = ListFilters.wordTest(state.get("q"));
    const found = rows.filter(({ element }) => holdsWords(Dom.find(element, "td").textContent));
    const sorted = ListOrder.sorted(found, columns, state.params);
    const clear = ListControls.clearButton(() => state.set({ q: "" }));
    Dom.fill(
      Dom.find(table, "tbody"),
      sorted.map(({ element }) => element),
    );
    Dom.fill(
      Dom.find(root, "[data-no-match]"),
      !found.length &&
        Widgets.empty(t("No project matches"), t("The filter looks at names and folders."), clear),
    );
    text.update();
    updateHead();
  }

  Dom.fill(Dom.find(root, ".list-toolbar"), text.element);
  draw();
  Site.onRebuilt((fresh) => {
    const latest = rowsOf(fresh);
    const isSame =
      latest.length === rows.length &&
      latest.every(({ element }, n) => element.isEqualNode(rows[n].element));
    if (isSame) return;
    rows = latest;
    draw();
  }, signal);
});
