/* global Catalog, Curation, Format, SearchFilters, SearchIndex, SearchWords */
"use strict";

/** Chooses and orders the sessions to read. Nothing here depends on how they fell into shards. */
const SearchCandidates = (() => {
  /** @type {Record<SearchField | "title", number>} */
  const WEIGHTS = { title: 12, prompt: 8, file: 4, reply: 4, command: 3, error: 3, rest: 1 };
  /** For the start of a longer word. */
  const PREFIX_SHARE = 0.1;
  /** For subagents and automated runs, whose prompts no person wrote. */
  const UNATTENDED_SHARE = 0.5;
  /** Each costs a chunk of every volume, and the longest few narrow a search enough. */
  const MOST_TOKENS = 8;
  /** Fewer sessions are quicker to read than the filters of word pairs are to load. */
  const WORTH_FILTERING = 20;
  const DAY = 86_400;

  /** @typedef {Map<string, {key: string, first: number, last: number, score: number}>} Stretches */

  /**
   * The stretches of steps that have a token, scored by the fields that it is in.
   * @param {SearchToken} token
   * @param {string} kind
   */
  async function stretchesWith(token, kind) {
    const [any, whole] = await Promise.all([
      token.whole ? [] : SearchIndex.lookUp(token),
      SearchIndex.lookUp({ text: token.text, whole: true }),
    ]);
    /** @type {Stretches} */
    const stretches = new Map();
    const counted = new Set();
    for (const [place, { key, field, first, last }] of [...whole, ...any].entries()) {
      const id = `${key} ${first}`;
      if ((kind && field !== kind) || counted.has(id + field)) continue;
      counted.add(id + field);
      const stretch = stretches.get(id) ?? { key, first, last, score: 0 };
      stretch.score += WEIGHTS[field] * (place < whole.length ? 1 : PREFIX_SHARE);
      stretches.set(id, stretch);
    }
    return stretches;
  }

  /**
   * By session, the stretches that have all these tokens. Null if there is no token to go by.
   * @param {SearchToken[]} tokens
   * @param {string} kind
   */
  async function nominate(tokens, kind) {
    if (!tokens.length) return null;
    const [first, ...others] = await Promise.all(tokens.map((token) => stretchesWith(token, kind)));
    const shared = [...first].flatMap(([id, stretch]) => {
      const score = Math.min(stretch.score, ...others.map((other) => other.get(id)?.score ?? 0));
      return score ? [{ ...stretch, score }] : [];
    });
    return Map.groupBy(shared, ({ key }) => key);
  }

  /**
   * Whether a time is on or after, or on or before, a day of the site's time zone.
   * @param {number | null} at
   * @param {string} day
   * @param {1 | -1} side
   */
  function isOnSide(at, day, side) {
    if (at === null) return false;
    // Formatting is slow, and only near the day can the time zone matter.
    const distance = (at - Date.parse(day) / 1000) * side;
    if (Math.abs(distance) > 2 * DAY) return distance > 0;
    return side > 0 ? Format.day(at) >= day : Format.day(at) <= day;
  }

  /**
   * The sessions that the filters let through, most recently active first.
   * @param {SearchState} state
   */
  async function inScope({ project, agent, from, to }) {
    const [byKey] = await Promise.all([Catalog.byKey(), Curation.ready()]);
    /** @param {CatalogSession} session */
    function isHidden({ key }) {
      // A set also visits what is added to it, and only once, should parents form a loop.
      const lineage = new Set([key]);
      for (const each of lineage) lineage.add(byKey.get(each)?.parent ?? each);
      return [...lineage].some(Curation.isHidden);
    }
    return [...byKey.values()].filter(
      (session) =>
        (!project || (session.project || SearchFilters.UNKNOWN_PROJECT) === project) &&
        (!agent || session.agent === agent) &&
        (!from || isOnSide(session.endedAt, from, 1)) &&
        (!to || isOnSide(session.startedAt, to, -1)) &&
        !isHidden(session),
    );
  }

  /** @param {CatalogSession} session */
  const titleOf = (session) => (Curation.title(session.key) ?? session.title).normalize();

  /**
   * Gives a test of whether a stretch may have some pairs of words. It may always say yes.
   * @param {ParsedQuery} query
   * @param {(Map<string, unknown> | null)[]} nominations
   * @returns {Promise<(stretch: {key: string, first: number}, pairs: bigint[]) => boolean>}
   */
  async function pairTest({ terms, phrasePairs }, nominations) {
    const hasPairs = phrasePairs.length || terms.some((term) => term.pairs.length);
    const isNarrow = nominations.some((found) => found && found.size < WORTH_FILTERING);
    if (!hasPairs || isNarrow) return () => true;
    const filterOf = await SearchIndex.pairFilters();
    return (stretch, pairs) => pairs.every((pair) => SearchWords.mayHave(filterOf(stretch), pair));
  }

  /**
   * Best first, or most recently active first.
   * @param {ParsedQuery} query
   * @param {SearchState} state
   * @returns {Promise<SearchCandidate[]>}
   */
  async function find(query, state) {
    const { terms, phrase, phrasePairs } = query;
    const longest = terms
      .flatMap((term) => term.tokens)
      .sort((a, b) => b.text.length - a.text.length)
      .slice(0, MOST_TOKENS);
    const asked = terms.map((term) => term.tokens.filter((token) => longest.includes(token)));
    const [sessions, nominations] = await Promise.all([
      inScope(state),
      Promise.all(asked.map((tokens) => nominate(tokens, state.kind))),
    ]);
    const mayHave = await pairTest(query, nominations);

    const candidates = sessions.flatMap((session) => {
      const title = titleOf(session);
      const stretches = nominations.map(
        (found, i) =>
          found && (found.get(session.key) ?? []).filter((each) => mayHave(each, terms[i].pairs)),
      );
      let score = 0;
      for (const [i, term] of terms.entries()) {
        const inTitle = !state.kind && term.pattern.test(title);
        if (!inTitle && stretches[i]?.length === 0) return [];
        if (inTitle) score += WEIGHTS.title * (term.wholePattern.test(title) ? 1 : PREFIX_SHARE);
        score += Math.max(0, ...(stretches[i] ?? []).map((stretch) => stretch.score));
      }
      if (session.parent || session.automated) score *= UNATTENDED_SHARE;
      const mayHavePhrase =
        !phrase ||
        phrase.test(title) ||
        stretches.every((some) => !some || some.some((each) => mayHave(each, phrasePairs)));
      // Sums in another order may differ in their last digits.
      return [{ session, title, stretches, mayHavePhrase, score: Math.round(score * 100) }];
    });
    if (state.sort !== "recent") candidates.sort((a, b) => b.score - a.score);
    return candidates.map((candidate, rank) => ({ ...candidate, rank }));
  }

  return { WEIGHTS, inScope, titleOf, find };
})();
