/* global Changes, Curation, Dom, LiveSession, Page, ProseExtras, SearchQuery, SessionFind,
   SessionTabs, ShareMenu, Sides, Site, StepBodies, StepCursor, StepData, StepMatches, StepTools, Transcript,
   ViewOptions, Widgets, t */
"use strict";

/** Puts the session page together, and keeps it in step with its address. */
const SessionPage = (() => {
  /** @type {WeakMap<AbortSignal, any>} */
  const mounted = new WeakMap();

  /** The address is `#s12&q=WORDS&tab=changes`, every part optional. */
  function readPlace() {
    const step = /^s(\d+)(&|$)/.exec(Site.hash());
    return { step: step ? Number(step[1]) : null, state: Site.state() };
  }

  /**
   * @param {number | null} step
   * @param {Record<string, string>} state
   * @param {boolean} [push]
   */
  function writePlace(step, state, push = false) {
    const pieces = [step === null ? "" : `s${step}`, String(new URLSearchParams(state))];
    Site.setState(pieces.filter(Boolean).join("&"), { push });
  }

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  function create(root, signal) {
    const transcript = Transcript.create(
      Dom.find(root, "#transcript"),
      Page.data("transcript-index"),
    );
    const cursor = StepCursor.create(transcript);
    const addStepAction = StepTools.create(transcript, signal);
    const tabs = SessionTabs.create(
      transcript.container,
      (tab) => writePlace(null, tab === "transcript" ? {} : { tab }, true),
      signal,
    );
    /** @type {(() => void)[]} */
    const updateListeners = [tabs.refresh];

    /**
     * Make a step the current one, wherever it is folded away.
     * @param {number} step
     * @param {{open?: boolean, scroll?: ScrollLogicalPosition | false, focus?: boolean}} [options]
     */
    async function select(step, options) {
      if (transcript.container.hidden) await tabs.activate("transcript");
      const element = await transcript.reveal(step, options);
      cursor.set(step, options);
      return element;
    }

    async function print() {
      await transcript.load(0, transcript.index.steps - 1);
      window.print();
    }

    cursor.onChange((step) => {
      // A step may finish opening after Back has swapped in another page.
      if (signal.aborted) return;
      if (tabs.current() === "transcript" && readPlace().step !== step) writePlace(step, {});
    });
    return {
      ...{ root, transcript, cursor, tabs, select, writePlace, addStepAction },
      outline: Dom.find(root, ".outline"),
      rail: Dom.find(root, ".rail"),
      print: () => void Page.reportFailure(print()),
      /** @param {() => void} listener hears that a rebuild replaced the header, outline and rail */
      onUpdate: (listener) => void updateListeners.push(listener),
      announceUpdate: () => updateListeners.forEach((listener) => listener()),
    };
  }

  /**
   * The page that a mount function with this signal belongs to.
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   * @returns {SessionPageApi}
   */
  function of(root, signal) {
    if (!mounted.has(signal)) mounted.set(signal, create(root, signal));
    return mounted.get(signal);
  }

  /** @param {SessionPageApi} page */
  async function goToPlace({ transcript, tabs, select }) {
    const { step, state } = readPlace();
    // A link to a step leaves a mode of the transcript, such as Replay, switched on.
    const staysInMode = step !== null && !state.has("tab") && !transcript.container.hidden;
    if (!staysInMode) await tabs.activate(state.get("tab") ?? "transcript");
    if (step === null || transcript.container.hidden) return;
    StepMatches.clear(transcript.container);
    const element = await select(step, { open: true });
    if (!element) return;
    ProseExtras.unclamp(element);
    const words = state.get("q");
    if (!words) return;
    const query = SearchQuery.parse(words);
    const matcher = (/** @type {string} */ text) => SearchQuery.ranges(query, text);
    const source = element.matches(".call") ? "tools" : "prose";
    const hit = await StepData.firstHit(transcript.index, source, step, matcher);
    if (hit) await StepMatches.show(element, hit, matcher);
  }

  /**
   * @param {SessionPageApi} page
   * @param {AbortSignal} signal
   */
  function drawBar(page, signal) {
    const { el } = Dom;
    const { key } = page.transcript.index;
    const find = SessionFind.create(page, signal);
    const view = ViewOptions.create(page, signal);
    const share = ShareMenu.create(page);
    const title = el("p", { class: "bar-title truncate", "aria-hidden": true });
    const star = Widgets.iconButton("star", t("Star this session"), () =>
      Curation.setStarred([key], !Curation.isStarred(key)),
    );

    const barHeading = el(
      "div",
      { class: "bar-heading" },
      title,
      Sides.create(page, signal),
      find.button,
    );
    // On a phone the bar takes the title over, once the heading has gone under the top bar.
    const observer = new IntersectionObserver(
      (entries) => barHeading.classList.toggle("titled", !entries.at(-1)?.isIntersecting),
      { rootMargin: "-64px 0px 0px" },
    );

    function showCuration() {
      const heading = Dom.find(page.root, "h1");
      observer.disconnect();
      observer.observe(heading);
      heading.dataset.built ??= heading.textContent;
      title.textContent = heading.textContent = Curation.title(key) ?? heading.dataset.built;
      if (!Site.isStandalone()) heading.after(star);
      star.ariaPressed = String(Curation.isStarred(key));
      Dom.fill(star, Dom.icon(Curation.isStarred(key) ? "star-filled" : "star"));
    }

    Dom.fill(
      Dom.find(page.root, ".session-bar"),
      barHeading,
      page.tabs.element,
      el(
        "div",
        { class: "bar-tools" },
        view.notice,
        LiveSession.create(page, signal),
        view.menu,
        share,
      ),
      find.bar,
    );
    Curation.onChange(showCuration, signal);
    page.onUpdate(showCuration);
    return Curation.ready().then(showCuration);
  }

  /**
   * @param {SessionPageApi} page
   * @param {AbortSignal} signal
   */
  function listen(page, signal) {
    const { root, transcript } = page;
    const { container } = transcript;

    /** @type {(step: HTMLElement, event: MouseEvent) => void} */
    function makeCurrent(step, { target }) {
      if (target instanceof Element && target.closest("a, button")) return;
      page.cursor.set(Number(step.dataset.step), { scroll: false, focus: false });
    }

    /** @param {HTMLElement} link following it again changes no address, so nothing else hears it */
    function revisit(link) {
      if (link.getAttribute("href") === `#${Site.hash()}`) Page.reportFailure(goToPlace(page));
    }

    /** @param {KeyboardEvent} event */
    function loadBeforePrinting(event) {
      if (event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
      if (!container.querySelector(".unloaded")) return;
      event.preventDefault();
      page.print();
    }

    function unfoldForPrinting() {
      const folds = Dom.all(container, `:is(${Transcript.GROUP}):not([open])`);
      const setOpen = (/** @type {boolean} */ open) =>
        folds.forEach((fold) => fold.toggleAttribute("open", open));
      setOpen(true);
      addEventListener("afterprint", () => setOpen(false), { signal, once: true });
    }

    container.addEventListener("toggle", StepBodies.onToggle, { signal, capture: true });
    Dom.on(container, "click", "[id][data-step]", makeCurrent, signal);
    Dom.on(
      root,
      "click",
      "a[href^='#s']",
      (link, event) => event.defaultPrevented || revisit(link),
      signal,
    );
    addEventListener("keydown", loadBeforePrinting, { signal });
    addEventListener("beforeprint", unfoldForPrinting, { signal });
    Site.onChange(() => Page.reportFailure(goToPlace(page)), signal);
    page.cursor.bindKeys(signal);
  }

  Page.register("session", async (root, signal) => {
    const page = of(root, signal);
    page.tabs.add(Changes.create(page, signal));
    listen(page, signal);
    const curated = drawBar(page, signal);
    // Other scripts add their tabs as they mount, and the address may name one of them.
    await Promise.resolve();
    await Promise.all([goToPlace(page), curated]);
  });

  return { create, of };
})();
