/* global CurationActions, Dom, Format, HiddenSessions, Keys, ListControls, ListFilters, ListRows, ListStates, ListToolbar, ListWords, ListedSessions, Page, SessionBoard, SessionTable, Site, Widgets, t */
"use strict";

// The session list, on its own page and on each project's.
(() => {
  /** @type {(tree: SessionForest, state: ListState) => HTMLElement} */
  function nothingFound({ order }, state) {
    const { button, empty } = Widgets;
    if (!order.length && state.get("hidden") === "only") {
      const back = button(t("Back to the list"), () => state.set({ hidden: "" }));
      return empty(t("Nothing here is hidden"), t("Sessions that you hide are listed here."), back);
    }
    if (!order.length) {
      const show = button(t("Show hidden sessions"), () => state.set({ hidden: "only" }));
      return empty(t("Every session is hidden"), t("You can restore any of them."), show);
    }
    const q = state.get("q");
    const search = Site.url(`search.html?${new URLSearchParams({ q })}`);
    const latest = Format.date(order[0].endedAt);
    return empty(
      t("No sessions match these filters"),
      q
        ? t("The filter box looks only at titles, projects and branches.")
        : order[0].endedAt !== null && t("Latest activity: {date}.", { date: latest }),
      ListControls.clearButton(() => state.change(ListFilters.clear)),
      q && Dom.el("a", { class: "button", href: search }, t("Search everything")),
    );
  }

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  async function mount(root, signal) {
    const host = Dom.find(root, "[data-session-browser]");
    const count = Dom.find(root, "[data-session-count]");
    const edits = Dom.find(root, "[data-edits]");
    const { project } = host.dataset;
    /** @type {{scroll: number, toggled: string[], key?: string} | null} */
    const left = Site.remembered();
    const toggled = new Set(left?.toggled);
    const state = ListStates.create(draw, signal);
    const toolbar = ListToolbar.create(state, () => tree);
    const [notices, results, afterword] = [Dom.el("div"), Dom.el("div"), Dom.el("div")];

    /** @type {ListedSession[]} */
    let sessions = [];
    let tree = ListRows.subagentForest([]);
    /** @type {{sessions?: ListedSession[], hidden?: boolean}} */
    let treeIsOf = {};
    /** @type {{isBoard: boolean, stop: AbortController, view: ReturnType<typeof SessionTable.create>}=} */
    let layout;

    /** @param {boolean} isBoard */
    function viewFor(isBoard) {
      if (layout?.isBoard !== isBoard) {
        layout?.stop.abort();
        const stop = new AbortController();
        const until = AbortSignal.any([signal, stop.signal]);
        const view = isBoard
          ? SessionBoard.create(until)
          : SessionTable.create(state, toggled, until);
        layout = { isBoard, stop, view };
        Dom.fill(results, view.element);
      }
      return layout.view;
    }

    function draw() {
      if (!notices.isConnected) return;
      const hidden = state.get("hidden") === "only";
      if (treeIsOf.sessions !== sessions || treeIsOf.hidden !== hidden) {
        const isHere = (/** @type {ListedSession} */ session) =>
          session.hidden === hidden &&
          (project ?? session.project ?? "") === (session.project ?? "");
        tree = ListRows.subagentForest(sessions.filter(isHere));
        treeIsOf = { sessions, hidden };
      }
      const facet = ListToolbar.groupingOf(state.params);
      const selected = ListRows.select(tree, state.params, Date.now() / 1000);
      const groups = ListWords.inFacetOrder(facet, ListRows.group(selected, facet, state.params));
      const total = ListWords.countLabel({
        sessions: groups.reduce((sum, group) => sum + group.sessions, 0),
        subagents: groups.reduce((sum, group) => sum + group.subagents, 0),
      });
      count.textContent = hidden ? t("Hidden: {count}", { count: total }) : total;
      toolbar.update();
      const warning = HiddenSessions.warning(sessions);
      Dom.fill(notices, warning);
      Dom.fill(
        edits,
        HiddenSessions.switchButton(state),
        !warning && CurationActions.reminder(sessions),
      );
      const leftOut = hidden && HiddenSessions.leftOutList(sessions);
      Dom.fill(afterword, leftOut || (!groups.length && nothingFound(tree, state)));
      results.hidden = !groups.length;
      viewFor(state.get("view") === "board").show(groups, facet, tree);
    }

    await ListedSessions.follow((latest) => {
      sessions = latest;
      // An empty site keeps the page's own explanation.
      if (sessions.length && !notices.isConnected) {
        Dom.fill(host, toolbar.elements, notices, results, afterword);
      }
      draw();
    }, signal);

    if (left) {
      scrollTo(0, left.scroll);
      if (left.key) layout?.view.focusRow(left.key);
    }
    /** @param {HTMLElement} row */
    const rememberPlace = ({ dataset: { key } }) =>
      Site.remember({ scroll: scrollY, toggled: [...toggled], key });
    Dom.on(host, "click", "[data-key]", rememberPlace, signal);
    Dom.on(
      root,
      "click",
      '.page a[href^="#"]',
      () => setTimeout(() => host.parentElement?.scrollIntoView()),
      signal,
    );
    Keys.bind([{ keys: ["f"], label: t("Filter by title"), run: toolbar.focusText }], signal);
  }

  Page.register("browser/sessions", mount);
  Page.register("browser/project", mount);
})();
