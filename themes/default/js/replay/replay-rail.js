/* global Dom, Format, ReplayBar, Site, t */
"use strict";

/** The rail during a replay: totals, files, commits and subagents, as they stood at the playhead. */
const ReplayRail = (() => {
  const SHOWN = 12;

  /**
   * A list that is redrawn only when it changes, so that its links can be clicked while it plays.
   * @template Item
   * @param {string} name
   * @param {string} heading
   * @param {(item: Item) => unknown[]} identify what its line depends on
   * @param {(item: Item) => HTMLElement} drawItem
   */
  function list(name, heading, identify, drawItem) {
    const { el } = Dom;
    const [count, items] = [el("span"), el("ul")];
    const more = el("button", { class: "link-button", onclick: showAll });
    const element = el("section", { class: name }, el("h2", null, heading, count), items, more);
    /** @type {Map<string, HTMLElement>} */
    let lines = new Map();
    /** @type {Item[]} */
    let latest = [];
    let limit = SHOWN;

    function showAll() {
      limit = Infinity;
      update(latest);
    }

    /** @param {Item[]} all */
    function update(all) {
      latest = all;
      element.hidden = !all.length;
      more.hidden = all.length <= limit;
      ReplayBar.setText(count, Format.number(all.length));
      ReplayBar.setText(more, t("Show all {n}", { n: all.length }));
      const before = lines;
      lines = new Map(
        all.slice(0, limit).map((item) => {
          const key = JSON.stringify(identify(item));
          return [key, before.get(key) ?? drawItem(item)];
        }),
      );
      for (const [key, line] of before) if (!lines.has(key)) line.remove();
      let next = items.firstElementChild;
      for (const line of lines.values()) {
        if (line === next) next = line.nextElementSibling;
        else items.insertBefore(line, next);
      }
    }

    return { element, update };
  }

  /** @type {(href: string, ...children: DomChild[]) => HTMLElement} */
  const line = (href, ...children) => Dom.el("li", null, Dom.el("a", { href }, children));

  /** @param {ReplayTotals["files"][number]} file */
  function fileLine({ path, step, added, removed }) {
    const cut = path.lastIndexOf("/") + 1;
    const name = [Dom.el("span", null, path.slice(0, cut)), path.slice(cut)];
    const code = Dom.el("code", { class: "path", title: path }, name);
    const counts = [
      Dom.el("ins", null, `+${Format.number(added)}`),
      removed > 0 && [" ", Dom.el("del", null, `−${Format.number(removed)}`)],
    ];
    return line(`#s${step}`, code, Dom.el("i", null, counts));
  }

  /** @param {ReplayTotals["commits"][number]} commit */
  const commitLine = ({ step, hash, subject }) =>
    line(`#s${step}`, Dom.el("span", null, subject || t("Commit")), Dom.el("code", null, hash));

  /** @param {ReplayTotals["subagents"][number]} started */
  function subagentLine({ subagent: { key, title, isPriced }, isRunning, cost }) {
    const facts = [isRunning && t("running"), isPriced && Format.money(cost)].filter(Boolean);
    const item = line(
      Site.sessionUrl(key),
      Dom.el("span", null, title),
      Dom.el("i", null, facts.join(" · ")),
    );
    item.classList.toggle("at-work", isRunning);
    return item;
  }

  /** @param {SessionTimeline} timeline */
  function create({ vitals, requests, calls, edits, recordsResults }) {
    const { el } = Dom;
    const hasContext = requests.some(({ context }) => context !== null);
    /** @type {[string, string, (totals: ReplayTotals) => number | null, (value: number | null) => string, unknown][]} */
    const measures = [
      ["cost", t("Cost"), (totals) => totals.cost, Format.money, true],
      ["tokens", t("Tokens"), (totals) => totals.tokens, Format.compact, requests.length],
      ["calls", t("Tool calls"), (totals) => totals.calls, Format.number, calls.length],
      ["failures", t("Failures"), (totals) => totals.failures, Format.number, recordsResults],
    ];
    const figures = measures
      .filter((measure) => measure[4])
      .map(([name, label, read, format]) => {
        const value = el("dd");
        return {
          read,
          format,
          value,
          element: el("div", { "data-total": name }, el("dt", null, label), value),
        };
      });
    const [contextText, contextFill] = [el("span"), el("i")];
    const context = el(
      "div",
      { class: "context-meter", hidden: !hasContext },
      el("p", null, t("Context"), contextText),
      vitals.window ? el("div", null, contextFill) : null,
    );
    const files = list("files", t("Files changed"), Object.values, fileLine);
    const commits = list("commits", t("Commits"), Object.values, commitLine);
    const subagents = list(
      "subagents",
      t("Subagents"),
      (each) => [each.subagent.key, each.isRunning, Format.money(each.cost)],
      subagentLine,
    );
    const noFiles = el(
      "section",
      null,
      el("h2", null, t("Files changed")),
      el("p", { class: "muted" }, t("None yet.")),
    );
    const element = el(
      "div",
      { class: "replay-rail" },
      el(
        "section",
        null,
        el("h2", null, t("So far")),
        el(
          "dl",
          { class: "running-totals" },
          figures.map((figure) => figure.element),
        ),
        context,
      ),
      [noFiles, files.element, subagents.element, commits.element],
    );

    /** @type {(totals: ReplayTotals, step: number) => void} */
    function update(totals, step) {
      for (const { read, format, value, element: figure } of figures) {
        figure.hidden = read(totals) === null;
        figure.classList.toggle("some", Boolean(read(totals)));
        ReplayBar.setText(value, format(read(totals)));
      }
      const size = Format.compact(totals.context);
      const window = Format.compact(vitals.window);
      ReplayBar.setText(
        contextText,
        vitals.window ? t("{size} of {window}", { size, window }) : size,
      );
      contextFill.style.scale = `${Math.min(1, (totals.context ?? 0) / (vitals.window ?? 1))} 1`;
      noFiles.hidden = totals.files.length > 0 || !edits.length;
      files.update(totals.files);
      for (const link of Dom.all(files.element, "a")) {
        link.ariaCurrent = link.getAttribute("href") === `#s${step}` ? "step" : null;
      }
      commits.update(totals.commits.toReversed());
      const started = totals.subagents.toReversed();
      subagents.update(started.sort((a, b) => Number(b.isRunning) - Number(a.isRunning)));
    }

    return { element, update };
  }

  return { create };
})();
