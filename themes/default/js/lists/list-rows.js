/* global ListFilters, ListOrder */
"use strict";

/** Turns sessions into the rows of a list: selected, sorted, grouped, nested and folded. */
const ListRows = (() => {
  const MIN_REPEATS = 3;

  /** @type {Record<string, (session: ListedSession) => string | number | null>} */
  const COLUMNS = {
    date: (session) => session.endedAt,
    title: (session) => session.title,
    project: (session) => session.project,
    agent: (session) => session.agentLabel,
    active: (session) => session.activeSeconds,
    files: (session) => session.added + session.removed,
    cost: (session) => session.totalCost,
    grade: (session) => session.score,
    prompts: (session) => session.prompts,
    messages: (session) => session.messages,
  };

  /**
   * A session whose parent is not among these is a root, as is one member of any cycle.
   * @param {ListedSession[]} sessions
   * @param {(session: ListedSession) => string | null} parentKeyOf
   * @returns {SessionForest}
   */
  function forest(sessions, parentKeyOf) {
    const byKey = new Map(sessions.map((session) => [session.key, session]));
    const claimed = Map.groupBy(sessions, (session) => byKey.get(parentKeyOf(session) ?? ""));
    const [parentOf, childrenOf, rootOf] = [new Map(), new Map(), new Map()];
    for (const root of (claimed.get(undefined) ?? []).concat(sessions)) {
      const waiting = rootOf.has(root) ? [] : [root];
      for (const session of waiting) {
        rootOf.set(session, root);
        const children = claimed.get(session)?.filter((child) => !rootOf.has(child)) ?? [];
        if (children.length) childrenOf.set(session, children);
        for (const child of children) {
          parentOf.set(child, session);
          waiting.push(child);
        }
      }
    }
    return { order: [...rootOf.keys()], parentOf, childrenOf, rootOf };
  }

  /** @param {ListedSession[]} sessions */
  const subagentForest = (sessions) => forest(sessions, (session) => session.parent);

  /**
   * The sessions that get a row of their own, each with how many subagents go with it.
   * @param {SessionForest} tree
   * @param {URLSearchParams} params
   * @param {number} now
   */
  function select({ order, parentOf }, params, now) {
    const matches = ListFilters.matcher(params, now);
    const reaches = ListFilters.reachesSubagents(params);
    /** @type {Map<ListedSession, number>} */
    const selected = new Map();
    /** @type {Map<ListedSession | undefined, ListedSession>} */
    const listedUnder = new Map();
    for (const session of order) {
      const parent = parentOf.get(session);
      const top = parent && (selected.has(parent) ? parent : listedUnder.get(parent));
      if (top) {
        listedUnder.set(session, top);
        selected.set(top, (selected.get(top) ?? 0) + 1);
      } else if ((!parent || reaches) && matches(session)) selected.set(session, 0);
    }
    return selected;
  }

  /**
   * One group for each value of the facet, ordered by their first members; one in all without it.
   * @param {Map<ListedSession, number>} selected
   * @param {string} facet
   * @param {URLSearchParams} params
   * @returns {SessionGroup[]}
   */
  function group(selected, facet, params) {
    const sorted = ListOrder.sorted([...selected.keys()], COLUMNS, params);
    const groups = Map.groupBy(sorted, (s) => (facet ? ListFilters.FACETS[facet](s)[0] : ""));
    return [...groups].map(([value, members]) => {
      /** @type {SessionGroup} */
      const totals = { value, members, sessions: 0, subagents: 0, cost: null };
      for (const member of members) {
        totals[member.parent ? "subagents" : "sessions"] += 1;
        totals.subagents += selected.get(member) ?? 0;
        if (member.totalCost !== null) totals.cost = (totals.cost ?? 0) + member.totalCost;
      }
      return totals;
    });
  }

  /**
   * Each session that stays in the list, with the repeats of it that fold away.
   * @param {ListedSession[]} sessions
   * @param {(session: ListedSession) => boolean} mayFold
   */
  function foldRepeats(sessions, mayFold) {
    const alike = Map.groupBy(sessions, (session) =>
      session.prompts <= 1 && !session.starred && mayFold(session)
        ? `${session.agent}\n${session.project}\n${session.title}`
        : null,
    );
    alike.delete(null);
    /** @type {Map<ListedSession, ListedSession[]>} */
    const kept = new Map(sessions.map((session) => [session, []]));
    for (const [first, ...repeats] of alike.values()) {
      if (repeats.length + 1 < MIN_REPEATS) continue;
      kept.set(first, repeats);
      for (const repeat of repeats) kept.delete(repeat);
    }
    return kept;
  }

  /**
   * A fork goes under its source, and the pair stands where the first of them would.
   * @param {ListedSession[]} members
   */
  function nestForks(members) {
    const { rootOf, childrenOf } = forest(members, (session) => session.forkedFrom);
    const roots = [...new Set(members.map((session) => rootOf.get(session) ?? session))];
    return { roots, forksOf: childrenOf };
  }

  /**
   * @param {ListedSession[]} members
   * @param {SessionForest} tree
   * @param {{isOpen: (id: string) => boolean, byDate: boolean}} options Forks nest and repeats
   *   fold only in order of date: in a ranking, each must stand at its own rank.
   */
  function rowsOf(members, tree, { isOpen, byDate }) {
    const { roots, forksOf } = byDate ? nestForks(members) : { roots: members, forksOf: new Map() };
    const repeatsOf = foldRepeats(roots, (session) => byDate && !forksOf.has(session));
    /** @type {SessionListRow[]} */
    const rows = [];
    const waiting = [...repeatsOf.keys()].reverse().map((session) => ({ session, depth: 0 }));
    for (let next; (next = waiting.pop());) {
      const { session, depth } = next;
      const subagents = tree.childrenOf.get(session) ?? [];
      const repeats = repeatsOf.get(session) ?? [];
      rows.push({ id: session.key, session, depth, subagents, repeats });
      const beneath = [
        isOpen(`subagents ${session.key}`) ? inStartingOrder(subagents) : [],
        forksOf.get(session) ?? [],
        isOpen(`repeats ${session.key}`) ? repeats : [],
      ];
      for (const child of beneath.flat().reverse())
        waiting.push({ session: child, depth: depth + 1 });
    }
    return rows;
  }

  /** @param {ListedSession[]} sessions */
  const inStartingOrder = (sessions) =>
    sessions.toSorted((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0));

  return { COLUMNS, subagentForest, select, group, rowsOf };
})();
