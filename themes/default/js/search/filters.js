/* global Catalog, Dom, Labels, t */
"use strict";

/** A search's state, and the controls that narrow and sort it. */
const SearchFilters = (() => {
  /** @type {SearchState} */
  const BLANK = { q: "", kind: "", project: "", agent: "", from: "", to: "", sort: "" };

  const UNKNOWN_PROJECT = "(unknown)";

  const kinds = () => [
    ["", t("All")],
    ["prompt", t("Prompts")],
    ["command", t("Commands")],
    ["error", t("Errors")],
    ["file", t("Files")],
  ];

  /**
   * @param {URLSearchParams} params
   * @returns {SearchState}
   */
  function read(params) {
    const get = (/** @type {string} */ name) => params.get(name) ?? "";
    const day = (/** @type {string} */ name) =>
      /^\d{4}-\d\d-\d\d$/.test(get(name)) && !isNaN(Date.parse(get(name))) ? get(name) : "";
    return {
      ...{ q: get("q"), project: get("project"), agent: get("agent") },
      ...{ from: day("from"), to: day("to"), sort: get("sort") === "recent" ? "recent" : "" },
      kind: kinds().some(([kind]) => kind === get("kind")) ? get("kind") : "",
    };
  }

  /** @param {SearchState} state */
  const write = (state) =>
    new URLSearchParams(Object.entries(state).filter(([name, value]) => value || name === "q"));

  /** @param {SearchState} state */
  const isNarrowed = ({ kind, project, agent, from, to }) =>
    Boolean(kind || project || agent || from || to);

  /** @param {(change: Partial<SearchState>) => void} onChange */
  function create(onChange) {
    const { el } = Dom;
    /** @type {(name: string, label: string) => DomAttributes} */
    const control = (name, label) => ({
      ...{ name, class: "field", "aria-label": label },
      onchange: (event) => onChange({ [name]: event.target.value }),
    });
    const chips = kinds().map(([kind, label]) =>
      el("button", { class: "chip", value: kind, onclick: () => onChange({ kind }) }, label),
    );
    const controls = {
      project: el("select", control("project", t("Project")), new Option(t("All projects"), "")),
      agent: el("select", control("agent", t("Agent")), new Option(t("All agents"), "")),
      from: el("input", { ...control("from", t("From")), type: "date" }),
      to: el("input", { ...control("to", t("Until")), type: "date" }),
      sort: el(
        "select",
        control("sort", t("Order")),
        new Option(t("Best first"), ""),
        new Option(t("Newest first"), "recent"),
      ),
    };
    const scope = el(
      "div",
      { class: "search-scope", hidden: true },
      controls.project,
      controls.agent,
      el("label", null, t("From"), controls.from),
      el("label", null, t("Until"), controls.to),
    );
    const toggle = el(
      "button",
      {
        class: "chip push",
        "aria-label": t("Filters"),
        "aria-expanded": false,
        onclick: () => reveal(Boolean(scope.hidden)),
      },
      Dom.icon("filter"),
      el("span", { class: "wide-only" }, t("Filters")),
    );
    const row = el("div", { class: "chips" }, chips, toggle, controls.sort);
    let current = BLANK;

    /** @param {boolean} open */
    async function reveal(open) {
      scope.hidden = !open;
      toggle.ariaExpanded = String(open);
      if (!open) return;
      const sessions = await Catalog.load();
      offer(
        "project",
        sessions.map(({ project }) => [project || UNKNOWN_PROJECT, Labels.project(project)]),
      );
      offer(
        "agent",
        sessions.map(({ agent, agentLabel }) => [agent, agentLabel]),
      );
    }

    /**
     * @param {"project" | "agent"} name
     * @param {[string, string][]} labels by value
     */
    function offer(name, labels) {
      // A value from the address is offered even if no session has it, so that it can be seen.
      const choices = new Map([[current[name], current[name]], ...labels]);
      choices.delete("");
      const sorted = [...choices].sort((a, b) => a[1].localeCompare(b[1]));
      const select = controls[name];
      Dom.fill(
        select,
        select.options[0],
        sorted.map(([value, label]) => new Option(label, value)),
      );
      select.value = current[name];
    }

    /** @param {SearchState} state */
    function show(state) {
      const moved =
        state.project !== controls.project.value || state.agent !== controls.agent.value;
      const narrowed = isNarrowed({ ...state, kind: "" });
      const newlyNarrowed = narrowed && !toggle.classList.contains("active");
      current = state;
      for (const chip of chips) chip.ariaPressed = String(chip.value === state.kind);
      for (const each of Object.values(controls)) {
        const value = state[/** @type {keyof SearchState} */ (each.name)];
        // Setting a date field resets what is being typed in it.
        if (each.value !== value) each.value = value;
      }
      toggle.classList.toggle("active", narrowed);
      if (newlyNarrowed || (narrowed && moved)) reveal(true);
    }

    return { element: el("div", { class: "search-filters" }, row, scope), show };
  }

  return { BLANK, UNKNOWN_PROJECT, read, write, isNarrowed, create };
})();
