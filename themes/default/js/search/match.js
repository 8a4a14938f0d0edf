/* global SearchCandidates */
"use strict";

/** Judges how well one passage answers a query. */
const SearchMatch = (() => {
  /** How close the terms are. A query of one term is always a phrase. */
  const TIERS = { spread: 0, sameStep: 1, near: 2, phrase: 3 };
  /** Characters on each side of the longest term: about what a snippet shows. */
  const [BEFORE, AFTER] = [70, 100];
  const MOST_PLACES = 50;

  /**
   * Where the most terms are near the longest one.
   * @param {string} text
   * @param {SearchTerm[]} terms those that the text has
   */
  function bestPlace(text, terms) {
    const longest = terms.reduce((a, b) => (b.text.length > a.text.length ? b : a));
    const anchor = longest.wholePattern.test(text) ? longest.wholePattern : longest.pattern;
    if (terms.length === 1) return { at: text.search(anchor), near: 1 };
    let best = { at: 0, near: 0 };
    let tried = 0;
    for (const { index, 0: found } of text.matchAll(new RegExp(anchor, "g"))) {
      const around = text.slice(Math.max(0, index - BEFORE), index + found.length + AFTER);
      const near = terms.filter((term) => term.pattern.test(around)).length;
      if (near > best.near) best = { at: index, near };
      if (near === terms.length || ++tried === MOST_PLACES) break;
    }
    return best;
  }

  /**
   * @param {SearchPassage} passage
   * @param {ParsedQuery} query
   * @returns {{hit: SearchHit, found: SearchTerm[]} | null}
   */
  function judge(passage, { terms, phrase }) {
    const { text, field, failed } = passage;
    const found = terms.filter((term) => term.pattern.test(text));
    if (!found.length) return null;
    const inRow = phrase && found.length === terms.length ? text.search(phrase) : -1;
    const { at, near } = inRow >= 0 ? { at: inRow, near: terms.length } : bestPlace(text, found);
    const lesserTier = near === terms.length ? TIERS.near : TIERS.spread;
    const tier = inRow >= 0 || !phrase ? TIERS.phrase : lesserTier;

    const { WEIGHTS } = SearchCandidates;
    const letters = found.reduce((sum, term) => sum + term.text.length, 0);
    const whole = found.filter((term) => term.wholePattern.test(text)).length;
    const weight = Math.max(WEIGHTS[field], failed ? WEIGHTS.error : 0);
    // The most of the query, then whole words, then the kind of text.
    const score = letters * 10_000 + whole * 100 + weight;
    return { hit: { passage, at, tier, score }, found };
  }

  /** @type {(a: SearchHit, b: SearchHit) => number} */
  const bestFirst = (a, b) =>
    b.tier - a.tier || b.score - a.score || a.passage.step - b.passage.step;

  /**
   * Best first, except that hits which read like a better one go last, and are marked so.
   * @param {SearchHit[]} hits
   */
  function ordered(hits) {
    const seen = new Set();
    const marked = hits.toSorted(bestFirst).map((hit) => {
      const around = hit.passage.text.slice(Math.max(0, hit.at - BEFORE), hit.at + AFTER);
      return { ...hit, isRepeat: seen.size === seen.add(around).size };
    });
    return marked.sort((a, b) => Number(a.isRepeat) - Number(b.isRepeat));
  }

  return { TIERS, judge, bestFirst, ordered };
})();
