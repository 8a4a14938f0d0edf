/* global DashArchives, DashFilterBar, DashPanel, DashPeriods, DashScopes, DashTip, Days, Dom, ListControls, ListStates, ListedSessions, Page, Site, Vendor, Widgets, t */
"use strict";

/** What every analytics page does: load, filter, and draw the view that the URL names. */
const DashPage = (() => {
  /** The top bar's links that carry the filters along. */
  // prettier-ignore
  const PAGES = [
    "index.html", "cost.html", "health.html", "health.html#view=problems", "trends.html",
    "digests.html",
  ];
  const FOCUSABLE = "a, button, select, input, summary, [tabindex]";

  /** @type {(params: URLSearchParams, own?: string, period?: DashPeriod) => string} */
  function hashWith(params, own, period) {
    const shared = DashScopes.only(params, [...DashPeriods.PARAMETERS, ...DashScopes.FILTERS]);
    if (period) DashPeriods.write(shared, period);
    return String(new URLSearchParams([...new URLSearchParams(own), ...shared]));
  }

  /**
   * The address of an analytics page, with the filters in force.
   * @param {URLSearchParams} params
   * @param {string} target such as "health.html#view=problems"
   * @param {DashPeriod} [period] in place of the one in force
   */
  function url(params, target, period) {
    const [path, own] = target.split("#");
    const hash = hashWith(params, own, period);
    return Site.url(hash ? `${path}#${hash}` : path);
  }

  /** @type {(dash: Dash, page: DashPageSpec) => HTMLElement} */
  function nothing(dash, { short }) {
    const { archive, scope, state } = dash;
    const { period } = scope;
    const isFiltered = DashScopes.FILTERS.some((name) => state.params.has(name));
    const clear = () => state.set(Object.fromEntries(DashScopes.FILTERS.map((name) => [name, ""])));
    const clearButton = isFiltered && ListControls.clearButton(clear);
    const allTime =
      !short && Widgets.button(t("Show all time"), () => DashFilterBar.show(dash, DashPeriods.ALL));
    const undated = scope.undated();
    if (!undated.length) {
      const why = isFiltered
        ? t("No session of any date matches these filters.")
        : t("This site has no sessions with any activity, or they are all hidden.");
      const list = Dom.el("a", { class: "button", href: Site.url("sessions.html") }, t("Sessions"));
      return Widgets.empty(t("Nothing to show"), why, clearButton || list);
    }
    const heading = t("Nothing in this period");
    const latest = DashArchives.daysOf(archive.slots, undated).at(-1);
    if (latest === undefined) {
      return Widgets.empty(heading, t("These sessions' logs have no dates."), allTime, clearButton);
    }
    const there = short ? DashPeriods.movedTo(period, latest) : DashPeriods.around.month(latest);
    const values = { period: DashPeriods.label(there), date: Days.label(latest) };
    return Widgets.empty(
      period.kind === "month"
        ? t("Nothing in {month}", { month: DashPeriods.label(period) })
        : heading,
      isFiltered
        ? t("Latest activity with these filters: {date}.", values)
        : t("Latest activity: {date}.", values),
      Widgets.button(t("Show {period}", values), () => DashFilterBar.show(dash, there), "primary"),
      allTime,
      clearButton,
    );
  }

  /**
   * Replace what `content` holds, keeping the scroll position, the focus and what is being typed.
   * @param {HTMLElement} content
   * @param {DomChild} children
   */
  function replace(content, children) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const panel = content.contains(focused) && focused.closest("[data-panel]");
    const place = panel ? Dom.all(panel, FOCUSABLE).indexOf(focused) : -1;
    DashTip.hide();
    // Panels are short until their charts are drawn, and a shorter page would scroll.
    content.style.minHeight = `${content.offsetHeight}px`;
    Dom.fill(content, children);
    DashPanel.drawCharts(content);
    content.style.minHeight = "";
    const twin = panel && content.querySelector(`[data-panel=${panel.getAttribute("data-panel")}]`);
    const successor = twin ? Dom.all(twin, FOCUSABLE)[place] : undefined;
    successor?.focus({ preventScroll: true });
    if (successor instanceof HTMLInputElement && focused instanceof HTMLInputElement) {
      successor.value = focused.value;
    }
  }

  /** @type {(root: HTMLElement, signal: AbortSignal, page: DashPageSpec) => Promise<void>} */
  async function mount(root, signal, page) {
    const { el } = Dom;
    const frame = Dom.find(root, "[data-dashboard]");
    const today = Days.parse(frame.dataset.today) ?? 0;
    const state = ListStates.create(() => Page.reportFailure(draw()), signal);
    const viewNow = () => page.views.find(({ id }) => id === state.get("view")) ?? page.views[0];
    /** @type {DashArchive | undefined} */
    let archive;
    /** @type {Dash} */
    let dash;
    let drawing = new AbortController();
    let width = 0;

    /** @type {ReturnType<typeof DashFilterBar.create> | undefined} */
    let bar;
    const content = el("div", { class: "dash-view" });
    const tabs = page.views.map(({ label }) => el("a", null, label));
    const nav = el("nav", { class: "tabs dash-tabs no-print", "aria-label": t("Views") }, tabs);
    const links = Dom.all(root, ".top-bar nav a").flatMap((link) => {
      const href = link.getAttribute("href");
      const target = PAGES.find((each) => href === each || href === Site.url(each));
      return target ? { link, target } : [];
    });

    /** @param {DashView} view */
    function updateLinks(view) {
      for (const { link, target } of links) link.setAttribute("href", url(state.params, target));
      for (const [i, tab] of tabs.entries()) {
        tab.href = `#${hashWith(state.params, i ? `view=${page.views[i].id}` : "")}`;
        tab.ariaCurrent = page.views[i] === view ? "page" : null;
      }
    }

    async function draw() {
      if (!archive) return;
      drawing.abort();
      const { signal: drawn } = (drawing = new AbortController());
      const [view, shown] = [viewNow(), archive];
      await DashArchives.add(shown, view.needs ?? []);
      if (drawn.aborted || signal.aborted) return;
      const asked = DashPeriods.read(state.params, today);
      const opensWhole = "shared" in frame.dataset || shown.days.length === 1;
      const usual = opensWhole ? DashPeriods.ALL : DashPeriods.latestMonth(shown);
      const period = page.period?.(asked, shown, state.params) ?? asked ?? usual;
      const scope = DashScopes.select(shown, state.params, period);
      dash = { archive: shown, scope, state, signal: drawn };
      if (!bar) {
        bar = DashFilterBar.create(() => dash, page);
        Dom.fill(frame, tabs.length > 1 && nav, bar.element, content);
      }
      width = frame.clientWidth;
      bar.update();
      updateLinks(view);
      replace(content, scope.rows.length ? view.draw(dash) : nothing(dash, page));
      content.dataset.drawn = Site.hash();
    }

    const resizes = new ResizeObserver(() => {
      if (width !== frame.clientWidth) requestAnimationFrame(() => Page.reportFailure(draw()));
    });
    addEventListener("scroll", () => DashTip.hideUnlessFocused(), { signal, passive: true });
    signal.addEventListener("abort", () => {
      drawing.abort();
      resizes.disconnect();
      DashTip.hide();
    });

    // These load while the catalogue does.
    const ready = Promise.all([Vendor.load("plot"), DashArchives.loadSlots()]);
    try {
      await ListedSessions.follow(async (sessions) => {
        await ready;
        archive = await DashArchives.open(sessions, today);
        await draw();
      }, signal);
    } catch (error) {
      const list = el("a", { class: "button", href: Site.url("sessions.html") }, t("Sessions"));
      const why = error instanceof Error && error.message;
      Dom.fill(frame, Widgets.empty(t("The figures did not load"), why, list));
      throw error;
    }
    resizes.observe(frame);
    // Back from a session, the browser restores the position before there is a page to scroll.
    Dom.on(
      root,
      "click",
      "a",
      () => Site.remember({ ...Site.remembered(), scrolled: scrollY }),
      signal,
    );
    if (Site.remembered()?.scrolled) scrollTo(0, Site.remembered().scrolled);
  }

  return { mount, url };
})();
