/* global Catalog, Curation, ListRows, Page, Site */
"use strict";

/** The catalogue as the reader has curated it. */
const ListedSessions = (() => {
  /** @returns {Promise<ListedSession[]>} */
  async function load() {
    const [catalog] = await Promise.all([Catalog.load(), Curation.ready()]);
    const sessions = catalog.map((session) => ({
      ...session,
      title: Curation.title(session.key) ?? session.title,
      starred: Curation.isStarred(session.key),
      hidden: Curation.isHidden(session.key),
    }));
    if (sessions.some((session) => session.hidden)) {
      const { parentOf } = ListRows.subagentForest(sessions);
      for (const [subagent, parent] of parentOf) subagent.hidden ||= parent.hidden;
    }
    return sessions;
  }

  /**
   * Call `use` now, and again after each edit or rebuild.
   * @param {(sessions: ListedSession[]) => unknown} use
   * @param {AbortSignal} signal
   */
  function follow(use, signal) {
    let latest = 0;
    async function refresh() {
      const turn = ++latest;
      const sessions = await load();
      if (turn === latest && !signal.aborted) await use(sessions);
    }
    Curation.onChange(() => Page.reportFailure(refresh()), signal);
    Site.onRebuilt(() => Page.reportFailure(refresh()), signal);
    return refresh();
  }

  return { follow };
})();
