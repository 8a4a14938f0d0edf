/* global SearchCandidates, SearchPassages */
"use strict";

/** Reads a candidate's own text, to see whether it matches and at which steps. */
const SearchConfirm = (() => {
  const [SPREAD, TOGETHER, PHRASE] = [0, 1, 2];
  /** Once it has this many matching steps, the rest of a long session is left unread. */
  const ENOUGH_HITS = 200;
  const CHUNKS_AT_ONCE = 4;

  /** @type {(passage: SearchPassage, kind: string) => boolean} */
  const isOfKind = (passage, kind) =>
    !kind || (kind === "error" ? passage.failed : passage.field === kind);

  /**
   * The chunks in which the index has a term. Those with the most terms come first.
   * @param {SearchCandidate} candidate
   * @param {string} kind
   */
  async function chunksToRead({ session, stretches }, kind) {
    const chunks = (await SearchPassages.chunksOf(session.key)).map((chunk) => {
      const overlaps = (/** @type {{first: number, last: number}} */ { first, last }) =>
        first <= chunk.last && chunk.first <= last;
      return { ...chunk, terms: stretches.filter((each) => !each || each.some(overlaps)).length };
    });
    return chunks
      .filter(({ terms, tools }) => terms && !(tools && kind === "prompt"))
      .sort((a, b) => b.terms - a.terms);
  }

  /**
   * @param {SearchPassage} passage
   * @param {ParsedQuery} query
   * @returns {{hit: SearchHit, found: SearchTerm[]} | null}
   */
  function match(passage, { terms, phrase }) {
    const { text, field, failed } = passage;
    const found = terms.filter((term) => term.pattern.test(text));
    if (!found.length) return null;
    const inRow = phrase && found.length === terms.length ? text.search(phrase) : -1;
    const whole = found.filter((term) => term.wholePattern.test(text));
    const longest = found.reduce((a, b) => (b.text.length > a.text.length ? b : a));
    const shown = whole.includes(longest) ? longest.wholePattern : longest.pattern;
    const weight = Math.max(
      SearchCandidates.WEIGHTS[field],
      failed ? SearchCandidates.WEIGHTS.error : 0,
    );
    const letters = found.reduce((sum, term) => sum + term.text.length, 0);
    const hit = {
      passage,
      at: inRow >= 0 ? inRow : text.search(shown),
      tier: inRow >= 0 || !phrase ? PHRASE : SPREAD,
      // The most of the query, then whole words, then the kind of text.
      score: letters * 10_000 + whole.length * 100 + weight,
    };
    return { hit, found };
  }

  /** @type {(a: SearchHit, b: SearchHit) => number} */
  const bestFirst = (a, b) =>
    b.tier - a.tier || b.score - a.score || a.passage.step - b.passage.step;

  /**
   * `size` is how much text was read.
   * @param {SearchCandidate} candidate
   * @param {ParsedQuery} query
   * @param {string} kind
   * @param {AbortSignal} signal
   * @returns {Promise<{result: SearchResult | null, size: number}>}
   */
  async function confirm(candidate, query, kind, signal) {
    const { session, title } = candidate;
    const { terms, phrase } = query;
    const seen = new Set(kind ? [] : terms.filter((term) => term.pattern.test(title)));
    let tier =
      seen.size < terms.length ? SPREAD : !phrase || phrase.test(title) ? PHRASE : TOGETHER;
    /** @type {Map<number, {hit: SearchHit, found: Set<SearchTerm>}>} */
    const steps = new Map();
    let size = 0;

    /** @param {SearchPassage} passage */
    function examine(passage) {
      const matched = isOfKind(passage, kind) && match(passage, query);
      if (!matched) return;
      const step = steps.get(passage.step) ?? { hit: matched.hit, found: new Set() };
      for (const term of matched.found) [seen, step.found].forEach((set) => set.add(term));
      if (step.found.size === terms.length) {
        for (const hit of [step.hit, matched.hit]) hit.tier = Math.max(hit.tier, TOGETHER);
      }
      if (bestFirst(matched.hit, step.hit) < 0) step.hit = matched.hit;
      tier = Math.max(tier, step.hit.tier);
      steps.set(passage.step, step);
    }

    const chunks = await chunksToRead(candidate, kind);
    while (chunks.length && !(steps.size >= ENOUGH_HITS && seen.size === terms.length)) {
      signal.throwIfAborted();
      const batch = chunks.splice(0, CHUNKS_AT_ONCE);
      for (const read of await Promise.all(batch.map(({ name }) => SearchPassages.read(name)))) {
        read.passages.forEach(examine);
        size += read.size;
      }
    }
    if (seen.size < terms.length) return { result: null, size };
    // Beside steps that hold every word, those with only some are noise.
    const all = [...steps.values()].map(({ hit }) => hit).sort(bestFirst);
    const hits = all[0]?.tier > SPREAD ? all.filter((hit) => hit.tier > SPREAD) : all;
    return { result: { session, title, hits, capped: chunks.length > 0, tier }, size };
  }

  return { SPREAD, PHRASE, confirm };
})();
