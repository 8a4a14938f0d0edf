/* global Dom, Page, SearchFilters, SearchPalette, SearchPanel, SearchReturn, Site */
"use strict";

/** search.html. Its state is in the hash; `?q=` gives the first query. */
Page.register("search", (root, signal) => {
  const PAGE_SIZE = 20;
  const addressed = () =>
    SearchFilters.read(
      new URLSearchParams({ ...Object.fromEntries([...Site.query(), ...Site.state()]) }),
    );
  const panel = SearchPanel.create({
    pageSize: PAGE_SIZE,
    signal,
    onChange: (state) => Site.setState(SearchFilters.write(state)),
    onOpen: SearchReturn.save,
  });
  Dom.fill(Dom.find(root, "[data-search-panel]"), panel.element);

  function focusQuery() {
    panel.input.focus();
    panel.input.select();
  }

  SearchPalette.bindTriggers(root, focusQuery, signal);
  Site.onChange(() => panel.show(addressed()), signal);
  panel.input.focus();
  const snapshot = SearchReturn.take();
  return snapshot ? panel.restore(snapshot) : panel.show(addressed());
});
