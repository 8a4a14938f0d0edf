/* global Dom, Format, SearchCandidates, SearchCursor, SearchFilters, SearchIndex, SearchMatch */
/* global SearchMessages, SearchQuery, SearchResults, SearchRun, Widgets, t */
"use strict";

/** The query box, the filters and the results. The search page and the palette each show one. */
const SearchPanel = (() => {
  const RECENT_SESSIONS = 8;
  const TYPING_PAUSE_MS = 20;
  /** How long the last query's results stay while the next has none yet. */
  const LINGER_MS = 250;

  /**
   * @param {{
   *   pageSize: number,
   *   signal: AbortSignal,
   *   onChange(state: SearchState): void,
   *   onOpen(snapshot: SearchSnapshot, event: MouseEvent): void,
   * }} options
   */
  function create({ pageSize, signal, onChange, onOpen }) {
    const { el } = Dom;
    const input = el("input", {
      type: "search",
      placeholder: t("Search everything"),
      "aria-label": t("Search everything"),
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      enterkeyhint: "search",
    });
    const filters = SearchFilters.create((change) => update({ ...state, ...change }));
    const status = el("p", { class: "search-status", role: "status" });
    const list = el("ol", { class: "search-list" });
    const end = el("div", { class: "search-end" });
    const body = el("div", { class: "search-body" }, status, list, end);
    const box = el("div", { class: "search-box" }, input);
    const element = el(
      "div",
      { class: "search-panel", role: "search" },
      box,
      filters.element,
      body,
    );
    const cursor = SearchCursor.attach(input, body);

    let state = SearchFilters.BLANK;
    let current = new AbortController();
    /** Settles when the first result can change no more. */
    let answered = Promise.withResolvers();
    let typing = 0;

    /**
     * Show a state. The promise settles when its results have.
     * @param {SearchState} next
     * @param {number} [wanted] how many sessions to list
     */
    function show(next, wanted = pageSize) {
      clearTimeout(typing);
      state = next;
      if (input.value !== state.q) input.value = state.q;
      filters.show(state);
      current.abort();
      current = new AbortController();
      answered = Promise.withResolvers();
      const query = SearchQuery.parse(state.q);
      const live = AbortSignal.any([signal, current.signal]);
      return busyWith(query.terms.length ? search(query, wanted, live) : showRecent(live), live);
    }

    /** @param {SearchState} next */
    function update(next) {
      onChange(next);
      show(next);
      body.scrollTop = 0;
    }

    /**
     * @param {Promise<void>} task
     * @param {AbortSignal} live
     */
    async function busyWith(task, live) {
      body.ariaBusy = "true";
      await task.catch((error) => live.aborted || showFailure(error));
      if (live.aborted) return;
      body.ariaBusy = "false";
      answered.resolve(null);
    }

    /** @param {Error} error */
    function showFailure(error) {
      console.error(error);
      status.textContent = "";
      list.replaceChildren();
      Dom.fill(end, SearchMessages.failure(error));
    }

    /** @param {AbortSignal} live */
    async function showRecent(live) {
      const sessions = (await SearchCandidates.inScope(state)).filter(
        ({ parent, automated }) => !parent && !automated,
      );
      live.throwIfAborted();
      const rows = sessions
        .slice(0, RECENT_SESSIONS)
        .map((session) => SearchResults.recent(session, SearchCandidates.titleOf(session)));
      status.textContent = rows.length ? t("Recent sessions") : t("No recent sessions");
      Dom.fill(list, rows);
      Dom.fill(end, SearchMessages.tip());
      cursor.markFirst();
    }

    /**
     * @param {ParsedQuery} query
     * @param {number} wanted
     * @param {AbortSignal} live
     */
    async function search(query, wanted, live) {
      const started = performance.now();
      const run = await SearchRun.start(query, state, live);
      /** @type {Map<SearchResult, HTMLElement>} */
      const groups = new Map();

      /** @param {boolean} settled */
      function draw(settled) {
        live.throwIfAborted();
        const results = run.results.slice(0, wanted);
        if (!settled && !results.length && performance.now() - started < LINGER_MS) return;
        for (const result of results) {
          if (!groups.has(result)) groups.set(result, SearchResults.group(result, query));
        }
        arrange(results.flatMap((result) => groups.get(result) ?? []));
        const complete = run.progress() === 1;
        status.textContent = settled
          ? SearchMessages.count(run.results, query, state, complete)
          : t("Searching… {share} read", { share: Format.percent(run.progress()) });
        if (!settled) end.replaceChildren();
        else if (!results.length) Dom.fill(end, SearchMessages.nothingFound(query, state, update));
        else Dom.fill(end, (!complete || run.results.length > wanted) && moreButton());
        cursor.markFirst();
        if (results[0]?.tier === SearchMatch.TIERS.phrase) answered.resolve(null);
      }

      /** @param {number} fixed */
      async function extend(fixed) {
        await run.extend(wanted, fixed, () => draw(false));
        draw(true);
      }

      function moreButton() {
        const button = Widgets.button(t("Show more sessions"), async () => {
          const fixed = list.children.length;
          wanted += pageSize;
          button.remove();
          await busyWith(extend(fixed), live);
          const next = list.children[fixed] ?? list.lastElementChild;
          if (!live.aborted && document.activeElement === document.body) {
            Dom.all(next, "[data-result]")[0].focus({ preventScroll: true });
          }
        });
        button.dataset.stop = "";
        return button;
      }

      await extend(0);
    }

    /**
     * Moves no group that is listed already, since that would take the focus from it.
     * @param {HTMLElement[]} groups
     */
    function arrange(groups) {
      const staying = new Set(/** @type {Element[]} */ (groups));
      for (const child of [...list.children]) if (!staying.has(child)) child.remove();
      groups.forEach((group, i) => group.parentNode || list.insertBefore(group, list.children[i]));
    }

    /** @param {SearchSnapshot} snapshot */
    async function restore({ state: saved, shown, opened }) {
      await show(saved, Math.max(shown, pageSize));
      if (state !== saved) return;
      Dom.all(list, "a")
        .find((link) => link.getAttribute("href") === opened)
        ?.focus();
    }

    input.addEventListener("input", () => {
      current.abort();
      clearTimeout(typing);
      body.ariaBusy = "true";
      typing = setTimeout(() => update({ ...state, q: input.value }), TYPING_PAUSE_MS);
    });
    input.addEventListener("keydown", async (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (current.signal.aborted) update({ ...state, q: input.value });
      await answered.promise;
      cursor.openFirst();
    });
    /** @type {(link: HTMLElement, event: MouseEvent) => void} */
    const opening = (link, event) =>
      onOpen({ state, shown: list.children.length, opened: link.getAttribute("href") }, event);
    Dom.on(list, "click", "a", opening, signal);
    // Pagefind starts while the reader types. If it cannot, the search itself says so.
    SearchIndex.open().catch(() => {});

    return { element, input, show, restore };
  }

  return { create };
})();
