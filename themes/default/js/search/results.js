/* global Dom, Format, SearchMatch, SearchQuery, Site, Widgets, t, tn */
"use strict";

/** Draws results: a session's heading, then its best steps. */
const SearchResults = (() => {
  const FIRST_HITS = 3;
  const FURTHER_HITS = 20;
  /** Characters of a snippet before its match, and after. */
  const [LEAD, PHONE_LEAD, TAIL] = [70, 30, 260];
  const MOST_SPACES = 600;

  /**
   * The text around a place, on one line.
   * @param {string} text
   * @param {number} at
   * @param {number} lead
   */
  function excerpt(text, at, lead) {
    const squeeze = (/** @type {string} */ part) => part.replace(/\s+/g, " ");
    let before = squeeze(text.slice(Math.max(0, at - lead - MOST_SPACES), at)).trimStart();
    // Start at a word, where there is one: the middle of a word could look like a match.
    if (before.length > lead) before = `…${before.slice(-lead).replace(/^\S{0,20} /, "")}`;
    const after = squeeze(text.slice(at, at + TAIL + MOST_SPACES));
    return (before + (after.length > TAIL ? `${after.slice(0, TAIL)}…` : after)).toWellFormed();
  }

  /**
   * @param {string} text
   * @param {ParsedQuery} query
   */
  function highlighted(text, query) {
    let done = 0;
    const pieces = SearchQuery.ranges(query, text).map(([start, end]) => [
      text.slice(done, start),
      Dom.el("mark", null, text.slice(start, (done = end))),
    ]);
    return [pieces, text.slice(done)];
  }

  /** @param {SearchPassage} passage */
  function label({ kind, view, field, failed }) {
    if (failed) return t("Error");
    if (kind === "shell" && view !== "output") return t("Command");
    /** @type {Record<string, string>} */
    const labels = {
      ...{ prompt: t("Prompt"), reply: t("Reply"), thinking: t("Thinking"), event: t("Event") },
      ...{ command: t("Command"), file: t("File"), shell: t("Output"), read: t("Read") },
      ...{ write: t("Write"), edit: t("Edit"), search: t("Search"), web: t("Web") },
      ...{ plan: t("Plan"), question: t("Question"), skill: t("Skill"), subagent: t("Subagent") },
    };
    return labels[field] ?? labels[kind] ?? t("Tool");
  }

  /**
   * Takes a mark out without joining the words on its sides.
   * @type {(mark: string, at: number, text: string) => string}
   */
  const unmarked = (mark, at, text) =>
    /^[\p{L}\p{N}]{2}$/u.test(text.charAt(at - 1) + text.charAt(at + mark.length)) ? " " : "";

  /** @type {(key: string, step: number, query: ParsedQuery) => string} */
  const stepUrl = (key, step, query) =>
    `${Site.sessionUrl(key, step)}&q=${encodeURIComponent(query.text)}`;

  /**
   * @param {string} key
   * @param {SearchHit} hit
   * @param {ParsedQuery} query
   */
  function hitRow(key, { passage, at }, query) {
    const isProse = ["prompt", "reply", "thinking"].includes(passage.kind);
    const lead = matchMedia("(width <= 720px)").matches ? PHONE_LEAD : LEAD;
    let snippet = excerpt(passage.text, at, lead);
    // Markdown's marks are clutter, unless they were asked for.
    if (isProse && !/[`*]/.test(query.text)) snippet = snippet.replace(/`+|\*\*/g, unmarked);
    return Dom.el(
      "a",
      { class: "search-hit", href: stepUrl(key, passage.step, query), "data-result": true },
      Dom.el(
        "span",
        { class: "search-kind", "data-kind": passage.failed ? "error" : passage.kind },
        label(passage),
      ),
      " ",
      Dom.el(
        "span",
        { class: isProse ? "search-snippet" : "search-snippet mono" },
        highlighted(snippet, query),
      ),
    );
  }

  /**
   * @param {CatalogSession} session
   * @param {DomChild} title
   * @param {DomAttributes} attributes
   * @param {string} [note]
   */
  function heading(session, title, attributes, note) {
    const when = session.endedAt === null ? null : Format.date(session.endedAt);
    const facts = [session.project, session.agentLabel, when, note].filter(Boolean).join(" · ");
    return Dom.el(
      "a",
      { class: "search-session", href: Site.sessionUrl(session.key), ...attributes },
      Dom.el("span", { class: "search-title truncate" }, title),
      session.parent && Widgets.badge(t("Subagent"), "violet"),
      Dom.el("span", { class: "search-facts truncate" }, facts),
    );
  }

  /** @type {(session: CatalogSession, title: string) => HTMLElement} */
  const recent = (session, title) =>
    Dom.el("li", null, heading(session, title, { "data-stop": true }));

  /**
   * @param {SearchResult} result
   * @param {ParsedQuery} query
   */
  function group({ session, title, hits, capped, tier }, query) {
    // A title that matches is a hit of its own only where no step does.
    const attributes = hits.length ? {} : { "data-result": true };
    const note = tier === SearchMatch.TIERS.spread ? t("words in different steps") : undefined;
    const more = Dom.el("button", { class: "search-more", "data-stop": true, onclick: unfold });
    const element = Dom.el(
      "li",
      { class: "search-group" },
      heading(session, highlighted(title, query), attributes, note),
      more,
    );
    let shown = 0;

    /** @param {number} count */
    function show(count) {
      const rows = hits.slice(shown, shown + count).map((hit) => hitRow(session.key, hit, query));
      more.before(...rows);
      const left = hits.length - (shown += rows.length);
      more.textContent = capped
        ? t("{n} or more further steps", { n: left })
        : tn("{n} more step", "{n} more steps", left);
      if (!left) more.remove();
      return rows;
    }

    function unfold() {
      show(FURTHER_HITS)[0].focus();
    }

    show(Math.min(FIRST_HITS, hits.filter((hit) => !hit.isRepeat).length));
    return element;
  }

  return { excerpt, recent, group };
})();
