/* global Dom, SearchFilters, Site, Widgets, t, tn */
"use strict";

/** What a search says about its results, or their absence. */
const SearchMessages = (() => {
  /**
   * @param {SearchResult[]} results
   * @param {ParsedQuery} query
   * @param {SearchState} state
   * @param {boolean} complete whether every candidate was read
   */
  function count(results, query, state, complete) {
    if (!results.length) return "";
    const subagents = results.filter(({ session }) => session.parent).length;
    const sessions = results.length - subagents;
    const counts = [
      sessions && tn("{n} session", "{n} sessions", sessions),
      subagents && tn("{n} subagent", "{n} subagents", subagents),
    ];
    let found = counts.filter(Boolean).join(", ");
    if (!complete) found = t("{found} so far", { found });
    return query.phrase && !state.sort ? t("{found}; exact phrases first", { found }) : found;
  }

  /**
   * @param {ParsedQuery} query
   * @param {SearchState} state
   * @param {(state: SearchState) => void} update
   */
  function nothingFound(query, state, update) {
    const heading = t("Nothing found for {query}", { query: query.text });
    if (SearchFilters.isNarrowed(state)) {
      const clear = () => update({ ...SearchFilters.BLANK, q: state.q, sort: state.sort });
      const why = t("Only what the filters above let through was searched.");
      return Widgets.empty(heading, why, Widgets.button(t("Clear filters"), clear));
    }
    const why = [
      t("Titles, prompts, replies, thinking, commands, paths and tool output were searched."),
      t("Words match from their start, and punctuation counts."),
    ];
    const words = query.text.replace(/[^\p{L}\p{M}\p{N}_]+/gu, " ").trim();
    const retry = Widgets.button(t("Search for the words alone"), () =>
      update({ ...state, q: words }),
    );
    const list = { class: "button", href: Site.url("sessions.html") };
    const browse = Dom.el("a", list, t("Browse sessions"));
    return Widgets.empty(heading, why.join(" "), words && words !== query.text ? retry : browse);
  }

  /** @param {Error} error */
  function failure(error) {
    const why = t("{why} Reload the page, or run agentsite build again.", { why: error.message });
    return Widgets.empty(t("Search did not work"), why);
  }

  function tip() {
    const text = t(
      "Sessions with every word are listed. Put a “phrase in quotes” to match only that.",
    );
    return Dom.el("p", { class: "caption" }, text);
  }

  return { count, nothingFound, failure, tip };
})();
