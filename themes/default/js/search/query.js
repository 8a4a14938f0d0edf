/* global SearchWords */
"use strict";

/** Reads a query, and finds it in text. This alone decides what matches: the index only suggests. */
const SearchQuery = (() => {
  const MOST_CHARACTERS = 1000;
  const MOST_TERMS = 30;
  /** A shorter word would start too many others, so it matches only when whole. */
  const SHORTEST_PREFIX = 3;
  // A quotation mark inside a word, as in name="x", is text. One left open runs to the end.
  const TERM = /["“]([^]*?)(["”](?=\s|$)|$)|\S+/g;

  /** @param {string} text */
  function literal(text) {
    return text.replace(
      new RegExp(`([${SearchWords.WORD}])|(\\s+)|[^]`, "g"),
      (any, letter, space) => {
        if (letter) return `[${SearchWords.variants(letter)}]`;
        return space ? "\\s+" : `\\u${any.charCodeAt(0).toString(16).padStart(4, "0")}`;
      },
    );
  }

  /**
   * @param {string} text
   * @param {boolean} wholeStart whether it may not begin at a later part of a word
   * @param {boolean} wholeEnd whether it may not be the start of a longer word
   */
  function source(text, wholeStart, wholeEnd) {
    const word = `[${SearchWords.WORD}]`;
    const afterGap = `(?<!${word})`;
    const atPart = `(?:${afterGap}|(?<=_)|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))`;
    const start = wholeStart ? afterGap : text[0] === "_" ? "" : atPart;
    const isWord = (/** @type {string} */ edge) => new RegExp(word).test(edge);
    // The start is tested after the first letter, so that the engine can skip ahead to that letter.
    const head = isWord(text[0]) ? `${literal(text[0])}(?<=${start}[^])` : literal(text[0]);
    const end = wholeEnd && isWord(text.slice(-1)) ? `(?!${word})` : "";
    return head + literal(text.slice(1)) + end;
  }

  /**
   * @param {string} text
   * @param {boolean} whole
   * @returns {SearchTerm}
   */
  const readTerm = (text, whole) => ({
    text,
    pattern: new RegExp(source(text, whole, whole)),
    wholePattern: new RegExp(source(text, true, true)),
    tokens: SearchWords.tokens(text, whole).filter(
      (token) => token.whole || token.text.length >= SHORTEST_PREFIX,
    ),
    pairs: SearchWords.pairs(text, !whole, !whole),
  });

  /**
   * @param {string} text
   * @returns {ParsedQuery}
   */
  function parse(text) {
    text = text.trim().slice(0, MOST_CHARACTERS).toWellFormed();
    const long = new RegExp(`[${SearchWords.WORD}]{${SHORTEST_PREFIX}}`);
    const found = [...text.normalize().matchAll(TERM)]
      .map(([word, quoted = word, closing]) => ({
        text: quoted.trim(),
        whole: Boolean(closing) || !long.test(quoted),
      }))
      .filter((term) => term.text)
      .slice(0, MOST_TERMS);
    const terms = found.map((term) => readTerm(term.text, term.whole));
    if (terms.length < 2) return { text, terms, phrase: null, phrasePairs: [] };
    const [inRow, { whole }] = [found.map((term) => term.text).join(" "), found[terms.length - 1]];
    const phrase = new RegExp(source(inRow, true, whole));
    return { text, terms, phrase, phrasePairs: SearchWords.pairs(inRow, false, !whole) };
  }

  /**
   * Where to highlight: sorted and apart from each other.
   * @param {ParsedQuery} query
   * @param {string} text
   */
  function ranges(query, text) {
    const patterns = [...query.terms.map((term) => term.pattern), query.phrase ?? []].flat();
    const found = patterns
      .flatMap((pattern) => [...text.matchAll(new RegExp(pattern, "g"))])
      .sort((a, b) => a.index - b.index);
    /** @type {[number, number][]} */
    const merged = [];
    for (const { index, 0: match } of found) {
      const last = merged.at(-1);
      if (last && index <= last[1]) last[1] = Math.max(last[1], index + match.length);
      else merged.push([index, index + match.length]);
    }
    return merged;
  }

  return { parse, ranges };
})();
