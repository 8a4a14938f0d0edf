/* global Dom, Keys, Nearby, Prefs, StepBodies, Toast, Transcript, t, tn */
"use strict";

/** The View menu: layout, filters and order. They are kept for every session. */
const ViewOptions = (() => {
  const PREFERENCE = "session-view";
  const DEFAULTS = {
    layout: "default",
    hidden: /** @type {string[]} */ ([]),
    newestFirst: false,
    costs: false,
  };
  const NOT_CONVERSATION = ["thinking", "tool", "event"];

  const layouts = () => ({
    default: t("Default"),
    compact: t("Compact"),
    stream: t("Stream: everything open"),
    skim: t("Skim: a line for each step"),
  });
  const filters = () => ({
    user: t("User"),
    assistant: t("Assistant"),
    thinking: t("Thinking"),
    tool: t("Tool calls"),
    code: t("Code blocks"),
    event: t("Events and context"),
  });

  /** @returns {typeof DEFAULTS} */
  function saved() {
    const state = { ...DEFAULTS, ...Prefs.get(PREFERENCE, {}) };
    return state.layout in layouts() && Array.isArray(state.hidden) ? state : DEFAULTS;
  }

  /**
   * The stream layout opens each row as it comes near, and closes those again when it is left.
   * @param {TranscriptView} transcript
   */
  function streamer(transcript) {
    /** @type {Set<HTMLElement>} */
    const opened = new Set();
    let streaming = false;
    const observer = Nearby.observer((step) => {
      opened.add(step);
      return StepBodies.open(step);
    });
    function watch() {
      for (const fold of Dom.all(transcript.container, `:is(${Transcript.GROUP}):not([open])`)) {
        opened.add(fold);
        fold.setAttribute("open", "");
      }
      const closed = "details[id]:not([open], .context, .subagent)";
      for (const step of Dom.all(transcript.container, closed)) {
        if (!opened.has(step)) observer.observe(step);
      }
    }
    transcript.onSteps(() => streaming && watch());
    return (/** @type {boolean} */ on) => {
      if (on === streaming) return;
      streaming = on;
      if (on) return watch();
      observer.disconnect();
      for (const fold of opened) fold.removeAttribute("open");
      opened.clear();
    };
  }

  /**
   * Gives the menu, and a notice for when steps are hidden.
   * @param {SessionPageApi} page
   * @param {AbortSignal} signal
   */
  function create({ transcript, cursor, print }, signal) {
    const { el } = Dom;
    const stream = streamer(transcript);
    let state = saved();
    /** @type {[HTMLInputElement, () => boolean][]} */
    const inputs = [];

    /** @type {(group: string, label: string, isOn: () => boolean, choose: (on: boolean) => object) => HTMLElement} */
    function choice(group, label, isOn, choose) {
      const input = el("input", { type: group ? "radio" : "checkbox", name: group || null });
      input.onchange = () => change(choose(input.checked));
      inputs.push([input, isOn]);
      return el("label", null, input, label);
    }

    /** @param {object} changes */
    function change(changes) {
      state = { ...state, ...changes };
      Prefs.set(PREFERENCE, state);
      for (const each of Dom.all(transcript.container, ".revealed"))
        each.classList.remove("revealed");
      if (state.newestFirst === transcript.isReversed()) return cursor.keepingPlace(apply);
      apply();
      if (transcript.container.getBoundingClientRect().top < 0)
        transcript.container.scrollIntoView();
    }

    function apply() {
      const { container } = transcript;
      // Setting either restyles every step, even if nothing changes.
      const [{ dataset }, hide] = [container, state.hidden.join(" ")];
      if (state.layout !== (dataset.layout ?? DEFAULTS.layout)) dataset.layout = state.layout;
      if (hide !== (dataset.hide ?? "")) dataset.hide = hide;
      container.classList.toggle("with-costs", state.costs);
      transcript.setReversed(state.newestFirst);
      stream(state.layout === "stream");
      for (const [input, isOn] of inputs) input.checked = isOn();
      notice.hidden = !state.hidden.length;
      notice.ariaLabel = t("Show everything");
      Dom.fill(notice, tn("{n} filter", "{n} filters", state.hidden.length), Dom.icon("close"));
    }

    /** @param {string[]} names */
    const hides = (names) => String(state.hidden.toSorted()) === String(names.toSorted());
    /** @param {string} text */
    const heading = (text) => el("div", { class: "menu-heading" }, text);
    const notice = el("button", { class: "chip active", onclick: () => change({ hidden: [] }) });
    const shown = [
      heading(t("Show")),
      choice(
        "view",
        t("Everything"),
        () => hides([]),
        () => ({ hidden: [] }),
      ),
      choice(
        "view",
        t("Conversation only"),
        () => hides(NOT_CONVERSATION),
        () => ({ hidden: NOT_CONVERSATION }),
      ),
      el("hr"),
      Object.entries(filters()).map(([name, label]) =>
        choice(
          "",
          label,
          () => !state.hidden.includes(name),
          (on) => ({
            hidden: on ? state.hidden.filter((each) => each !== name) : [...state.hidden, name],
          }),
        ),
      ),
    ];
    const arranged = [
      heading(t("Layout")),
      Object.entries(layouts()).map(([layout, label]) =>
        choice(
          "layout",
          label,
          () => state.layout === layout,
          () => ({ layout }),
        ),
      ),
      el("hr"),
      choice(
        "",
        t("Newest first"),
        () => state.newestFirst,
        (newestFirst) => ({ newestFirst }),
      ),
      choice(
        "",
        t("Cost of each step"),
        () => state.costs,
        (costs) => ({ costs }),
      ),
      el("hr"),
      el("button", { onclick: print }, t("Print…")),
      el("button", { onclick: Keys.showHelp }, t("Keyboard shortcuts")),
    ];
    const menu = el(
      "details",
      { class: "menu end view-menu" },
      el(
        "summary",
        { class: "button quiet small", "aria-label": t("View") },
        Dom.icon("filter"),
        el("span", null, t("View")),
      ),
      el("div", { class: "menu-panel" }, shown, arranged),
    );

    function nextLayout() {
      const all = Object.entries(layouts());
      const [layout, label] =
        all[(all.findIndex(([name]) => name === state.layout) + 1) % all.length];
      change({ layout });
      Toast.show(label);
    }
    function reverse() {
      change({ newestFirst: !state.newestFirst });
      Toast.show(state.newestFirst ? t("Newest first") : t("Oldest first"));
    }
    Keys.bind(
      [
        { keys: ["l"], label: t("Next layout"), run: nextLayout },
        { keys: ["o"], label: t("Newest or oldest first"), run: reverse },
      ],
      signal,
    );
    apply();
    return { menu, notice };
  }

  return { create };
})();
