/* global Dom, Format, Labels, t */
"use strict";

/** Small shared pieces. templates/partials/ui.html has those that are also made at build time. */
const Widgets = (() => {
  /** @type {(text: string, tone?: Tone, hint?: string) => HTMLElement} */
  const badge = (text, tone = "", hint) =>
    Dom.el("span", { class: `badge ${tone}`, title: hint }, text);

  /** @param {string | null} letter */
  function grade(letter) {
    const title = Labels.grade(letter);
    return Dom.el("span", { class: "grade", "data-grade": letter, title }, letter ?? "–");
  }

  /** @type {(added: number, removed: number) => HTMLElement} */
  const lineCounts = (added, removed) =>
    Dom.el(
      "span",
      { class: "line-counts" },
      Dom.el("span", { class: "added" }, `+${Format.number(added)}`),
      " ",
      Dom.el("span", { class: "removed" }, `−${Format.number(removed)}`),
    );

  /** @type {(label: DomChild, onclick: (event: MouseEvent) => void, variant?: string) => HTMLButtonElement} */
  const button = (label, onclick, variant = "") =>
    Dom.el("button", { type: "button", class: `button ${variant}`, onclick }, label);

  /** @type {(icon: string, label: string, onclick: (event: MouseEvent) => void) => HTMLButtonElement} */
  function iconButton(icon, label, onclick) {
    const element = button(Dom.icon(icon), onclick, "quiet square small");
    element.title = element.ariaLabel = label;
    return element;
  }

  /**
   * A filter in force, which a click removes.
   * @type {(label: string, remove: () => void) => HTMLElement}
   */
  const removableChip = (label, remove) =>
    Dom.el(
      "button",
      {
        class: "chip active",
        "aria-label": t("Remove filter: {label}", { label }),
        onclick: remove,
      },
      Dom.el("span", { class: "truncate" }, label),
      Dom.icon("close"),
    );

  /**
   * One choice of a few. `update` marks the one that `current` gives.
   * @template Value
   * @param {string} label
   * @param {[Value, string][]} choices
   * @param {() => Value} current
   * @param {(value: Value) => void} choose
   */
  function segmented(label, choices, current, choose) {
    const buttons = choices.map(([value, text]) =>
      Dom.el("button", { onclick: () => (choose(value), update()) }, text),
    );
    const update = () =>
      buttons.forEach((each, i) => (each.ariaPressed = String(choices[i][0] === current())));
    update();
    const attributes = { class: "segmented", role: "group", "aria-label": label };
    return { element: Dom.el("div", attributes, buttons), update };
  }

  /**
   * A path whose folder gives way before its name does. With an `href`, it is a link.
   * @type {(text: string, attributes?: DomAttributes) => HTMLElement}
   */
  function path(text, attributes) {
    const cut = Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\"), 0);
    const parts = [Dom.el("span", null, text.slice(0, cut)), Dom.el("b", null, text.slice(cut))];
    return Dom.el(
      attributes?.href ? "a" : "span",
      { class: "path", title: text, ...attributes },
      parts,
    );
  }

  /** @type {(label: string, value: string, note?: string, href?: string) => HTMLElement} */
  const tile = (label, value, note, href) =>
    Dom.el(
      href ? "a" : "div",
      { class: "tile", href },
      Dom.el("span", { class: "tile-label" }, label),
      Dom.el("span", { class: "tile-value" }, value),
      note && Dom.el("span", { class: "tile-note" }, note),
    );

  /** @type {(heading: string, why: DomChild, ...waysOut: DomChild[]) => HTMLElement} */
  const empty = (heading, why, ...waysOut) =>
    Dom.el(
      "div",
      { class: "empty" },
      Dom.el("h2", null, heading),
      Dom.el("p", null, why),
      Dom.el("div", { class: "toolbar" }, waysOut),
    );

  return {
    badge,
    grade,
    lineCounts,
    button,
    iconButton,
    removableChip,
    segmented,
    path,
    tile,
    empty,
  };
})();
