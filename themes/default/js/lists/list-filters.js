/* global Days */
"use strict";

/** Which sessions a URL's filters select. docs/browsing.md lists the parameters. */
const ListFilters = (() => {
  /**
   * `NAME=value` keeps and `not-NAME=value` drops. Both may repeat; an empty value is "unknown".
   * @type {Record<string, (session: ListedSession) => string[]>}
   */
  const FACETS = {
    project: (session) => [session.project ?? ""],
    agent: (session) => [session.agent],
    model: (session) => (session.models.length ? session.models : [""]),
    machine: (session) => [session.machine ?? ""],
    branch: (session) => [session.branch ?? ""],
    worktree: (session) => [session.worktree ?? ""],
    grade: (session) => [session.grade ?? ""],
    status: (session) => [session.status],
    outcome: (session) => [session.outcome],
    ending: (session) => [session.ending],
  };

  /**
   * `min-NAME` and `max-NAME`, both inclusive.
   * @type {Record<string, (session: ListedSession) => number | null>}
   */
  const RANGES = {
    prompts: (session) => session.prompts,
    messages: (session) => session.messages,
    calls: (session) => session.toolCalls,
    minutes: (session) => session.activeSeconds && session.activeSeconds / 60,
    cost: (session) => session.totalCost,
  };

  /**
   * `NAME=only` or `NAME=hide`.
   * @type {Record<string, (session: ListedSession) => boolean>}
   */
  const FLAGS = {
    starred: (session) => session.starred,
    "needs-look": (session) => session.needsALook,
    "single-turn": (session) => session.prompts <= 1,
    automated: (session) => session.automated,
    archived: (session) => session.archived,
    unreadable: (session) => session.unreadable > 0,
  };

  const PRESENTATION = ["sort", "order", "group", "view", "hidden"];

  /** @type {(params: URLSearchParams, name: string) => number | null} */
  function numberIn(params, name) {
    const value = parseFloat(params.get(name) ?? "");
    return Number.isFinite(value) ? value : null;
  }

  /** @param {string} text */
  const folded = (text) =>
    text
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase();

  /**
   * Whether a text holds every word of the query, whatever their case and accents.
   * @param {string} query
   */
  function wordTest(query) {
    const words = folded(query).split(/\s+/);
    return (/** @type {string} */ text) => {
      const plain = folded(text);
      return words.every((word) => plain.includes(word));
    };
  }

  /**
   * Whether something with these values of a facet is kept.
   * @type {(params: URLSearchParams, facet: string) => (values: string[]) => boolean}
   */
  function valueTest(params, facet) {
    const [kept, dropped] = [params.getAll(facet), params.getAll(`not-${facet}`)];
    return (values) =>
      (!kept.length || values.some((value) => kept.includes(value))) &&
      !values.some((value) => dropped.includes(value));
  }

  /**
   * One and the same active hour must meet all of `from`, `to`, `day`, `weekday` and `hour`.
   * @param {URLSearchParams} params
   */
  function calendarTest(params) {
    const [from, to] = ["from", "to"].map((name) =>
      Days.parse(params.get(name) ?? params.get("day")),
    );
    const [weekday, hour] = [numberIn(params, "weekday"), numberIn(params, "hour")];
    if ((from ?? to ?? weekday ?? hour) === null) return null;
    return (/** @type {ListedSession} */ session) =>
      session.hours.some((active) => {
        const day = Days.ofHour(active);
        return (
          day >= (from ?? day) &&
          day <= (to ?? day) &&
          (weekday === null || weekday === Days.weekday(day)) &&
          (hour === null || hour === active % 24)
        );
      });
  }

  /**
   * @param {URLSearchParams} params
   * @param {number} now seconds since the epoch
   * @returns {(session: ListedSession) => boolean}
   */
  function matcher(params, now) {
    /** @type {((session: ListedSession) => boolean)[]} */
    const tests = [];
    for (const [name, valuesOf] of Object.entries(FACETS)) {
      const keeps = valueTest(params, name);
      if (params.has(name) || params.has(`not-${name}`)) tests.push((s) => keeps(valuesOf(s)));
    }
    for (const [name, valueOf] of Object.entries(RANGES)) {
      const [min, max] = [numberIn(params, `min-${name}`), numberIn(params, `max-${name}`)];
      if (min !== null) tests.push((session) => (valueOf(session) ?? -Infinity) >= min);
      if (max !== null) tests.push((session) => (valueOf(session) ?? Infinity) <= max);
    }
    for (const [name, holds] of Object.entries(FLAGS)) {
      if (params.get(name) === "only") tests.push(holds);
      if (params.get(name) === "hide") tests.push((session) => !holds(session));
    }
    const inCalendar = calendarTest(params);
    if (inCalendar) tests.push(inCalendar);
    const recent = numberIn(params, "recent");
    if (recent !== null) tests.push((s) => (s.endedAt ?? -Infinity) >= now - recent * 3600);
    if (params.has("keys")) {
      const keys = new Set(params.get("keys")?.split(","));
      tests.push((session) => keys.has(session.key));
    }
    if (params.get("q")) {
      const holdsWords = wordTest(params.get("q") ?? "");
      tests.push((s) => holdsWords(`${s.title} ${s.project ?? ""} ${s.branch ?? ""} ${s.key}`));
    }
    return (session) => tests.every((test) => test(session));
  }

  /**
   * Subagents go wherever their session goes. Only filters that ask for something in particular
   * also bring out a subagent whose session does not match.
   * @param {URLSearchParams} params
   */
  const reachesSubagents = (params) =>
    ["q", "keys", "model"].some((name) => params.has(name)) ||
    ["starred", "unreadable"].some((name) => params.get(name) === "only");

  /**
   * Remove every filter, and keep the order and layout.
   * @param {URLSearchParams} params
   */
  function clear(params) {
    for (const name of [...params.keys()]) if (!PRESENTATION.includes(name)) params.delete(name);
  }

  return { FACETS, RANGES, FLAGS, numberIn, wordTest, valueTest, matcher, reachesSubagents, clear };
})();
