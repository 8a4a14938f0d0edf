/* global SearchMatch, SearchPassages */
"use strict";

/** Reads a candidate's own text, to see whether it matches and at which steps. */
const SearchConfirm = (() => {
  /** Once it has this many matching steps, the rest of a long session is left unread. */
  const ENOUGH_HITS = 200;
  /** Unless it has shown no exact phrase yet: that is looked for in this much text. */
  const PHRASE_CHARACTERS = 10_000_000;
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
   * `size` is how much text was read.
   * @param {SearchCandidate} candidate
   * @param {ParsedQuery} query
   * @param {string} kind
   * @param {AbortSignal} signal
   * @returns {Promise<{result: SearchResult | null, size: number}>}
   */
  async function confirm(candidate, query, kind, signal) {
    const { TIERS } = SearchMatch;
    const { session, title, rank, mayHavePhrase } = candidate;
    const { terms, phrase } = query;
    const seen = new Set(kind ? [] : terms.filter((term) => term.pattern.test(title)));
    let tier = seen.size < terms.length ? TIERS.spread : TIERS.near;
    if (tier && (!phrase || phrase.test(title))) tier = TIERS.phrase;
    /** @type {Map<number, {hit: SearchHit, found: Set<SearchTerm>}>} */
    const steps = new Map();
    let size = 0;

    /** @param {SearchPassage} passage */
    function examine(passage) {
      const matched = isOfKind(passage, kind) && SearchMatch.judge(passage, query);
      if (!matched) return;
      const step = steps.get(passage.step) ?? { hit: matched.hit, found: new Set() };
      for (const term of matched.found) [seen, step.found].forEach((set) => set.add(term));
      if (step.found.size === terms.length) {
        for (const hit of [step.hit, matched.hit]) hit.tier = Math.max(hit.tier, TIERS.sameStep);
      }
      if (SearchMatch.bestFirst(matched.hit, step.hit) < 0) step.hit = matched.hit;
      tier = Math.max(tier, step.hit.tier);
      steps.set(passage.step, step);
    }

    const chunks = await chunksToRead(candidate, kind);
    const hasEnough = () =>
      steps.size >= ENOUGH_HITS &&
      seen.size === terms.length &&
      (tier === TIERS.phrase || !mayHavePhrase || size > PHRASE_CHARACTERS);
    while (chunks.length && !hasEnough()) {
      signal.throwIfAborted();
      const batch = chunks.splice(0, CHUNKS_AT_ONCE);
      for (const read of await Promise.all(batch.map(({ name }) => SearchPassages.read(name)))) {
        read.passages.forEach(examine);
        size += read.size;
      }
    }
    if (seen.size < terms.length) return { result: null, size };
    // Beside steps that hold every word, those with only some are noise.
    const all = SearchMatch.ordered([...steps.values()].map(({ hit }) => hit));
    const hits = all.filter((hit) => hit.tier > TIERS.spread || all[0].tier === TIERS.spread);
    return { result: { session, title, hits, capped: chunks.length > 0, tier, rank }, size };
  }

  return { confirm };
})();
