/* global Dom, Format, ListFilters, ListWords, Widgets, t */
"use strict";

/** A filter's values, each with its count, to keep or to leave out. */
const FacetMenu = (() => {
  const SEARCH_FROM = 10;
  const SHOWN = 200;

  /**
   * @param {string} facet
   * @param {{value: string, label: string, count: number}} option
   * @param {ListState} state
   */
  function optionRow(facet, { value, label, count }, state) {
    const { el } = Dom;
    const excluded = `not-${facet}`;
    /** @type {(name: string, opposite: string) => () => void} */
    const toggler = (name, opposite) => () => {
      state.change((params) => {
        params.delete(opposite, value);
        if (params.has(name, value)) params.delete(name, value);
        else params.append(name, value);
      });
      update();
    };
    const box = el("input", { type: "checkbox", onchange: toggler(facet, excluded) });
    const exclude = Widgets.iconButton(
      "minus",
      t("Leave out {label}", { label }),
      toggler(excluded, facet),
    );
    function update() {
      box.checked = state.params.has(facet, value);
      exclude.ariaPressed = String(state.params.has(excluded, value));
    }
    update();
    const name = el("span", { class: "truncate", title: label }, label);
    const tally = el("span", { class: "caption numeric push" }, Format.number(count));
    return el(
      "div",
      { class: "facet-option" },
      el("label", { class: "menu-item" }, box, name, tally),
      exclude,
    );
  }

  /**
   * @param {string} facet
   * @param {ListState} state
   * @param {(others: URLSearchParams) => Map<string, number>} count each value, under the other filters
   * @param {(value: string) => string} labelOf
   */
  function choices(facet, state, count, labelOf) {
    const others = new URLSearchParams(state.params);
    const names = [facet, `not-${facet}`];
    for (const name of names) others.delete(name);
    const counts = count(others);
    // A chosen value is offered even if nothing has it, so that it can be taken back.
    const values = new Set([...counts.keys(), ...names.flatMap((n) => state.params.getAll(n))]);
    const commonest = [...values]
      .map((value) => ({ value, label: labelOf(value), count: counts.get(value) ?? 0 }))
      .sort((a, b) => b.count - a.count);
    const options = ListWords.inFacetOrder(facet, commonest);
    const list = Dom.el("div");
    function show(query = "") {
      const holdsWords = ListFilters.wordTest(query);
      const found = options.filter((option) => holdsWords(option.label));
      const rest = found.length - SHOWN;
      const note =
        rest > 0 ? t("{n} more: type to find them", { n: rest }) : !found.length && t("None");
      Dom.fill(
        list,
        found.slice(0, SHOWN).map((option) => optionRow(facet, option, state)),
        note && Dom.el("p", { class: "menu-heading" }, note),
      );
    }
    show();
    if (options.length < SEARCH_FROM) return list;
    const input = Dom.el("input", { class: "field", type: "search", placeholder: t("Find…") });
    input.ariaLabel = t("Find a value");
    input.oninput = () => show(input.value);
    return [input, list];
  }

  /**
   * A chip that opens a panel, whose content is made each time.
   * @param {DomChild} label
   * @param {() => DomChild} content
   */
  function chip(label, content) {
    const panel = Dom.el("div", { class: "menu-panel facet-panel" });
    const menu = Dom.el("details", { class: "menu" });
    const onclick = () => menu.open || Dom.fill(panel, content());
    menu.append(Dom.el("summary", { class: "chip", onclick }, label), panel);
    return menu;
  }

  /**
   * @template T
   * @param {T[]} items
   * @param {(item: T) => string[]} valuesOf
   */
  function tally(items, valuesOf) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const value of items.flatMap(valuesOf)) counts.set(value, (counts.get(value) ?? 0) + 1);
    return counts;
  }

  return { choices, chip, tally };
})();
