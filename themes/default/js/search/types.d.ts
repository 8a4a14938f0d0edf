/** A token to look up. Unless `whole`, any token that starts with `text` will do. */
interface SearchToken {
  text: string;
  whole: boolean;
}

/** A word or a quoted phrase of a query. */
interface SearchTerm {
  text: string;
  pattern: RegExp;
  /** Matches only where the term is not part of a longer word. */
  wholePattern: RegExp;
  /** Text that matches the term has all of these. There may be none. */
  tokens: SearchToken[];
  /** The same for pairs of words. */
  pairs: bigint[];
}

interface ParsedQuery {
  text: string;
  terms: SearchTerm[];
  /** All the terms in a row, if there are several. */
  phrase: RegExp | null;
  phrasePairs: bigint[];
}

/** The names of `Field` in search/document.py. */
type SearchField = "prompt" | "command" | "file" | "error" | "reply" | "rest";

/** `volumes` has the number of Pagefind indexes in each shard. */
interface SearchDirectory {
  script: string;
  volumes: Record<string, number>;
}

/** The tokens of one field in a stretch of a session's steps. */
interface SearchSection {
  key: string;
  field: SearchField;
  first: number;
  last: number;
}

/** A session that may match, and the stretches of steps that hold each term. */
interface SearchCandidate {
  session: CatalogSession;
  title: string;
  /** Its place among the candidates, by score or by recency. */
  rank: number;
  /** False if the index shows that the terms are not in a row there. */
  mayHavePhrase: boolean;
  /** For each term: null if it may be anywhere. */
  stretches: ({ first: number; last: number }[] | null)[];
}

/** One text of a step. */
interface SearchPassage {
  step: number;
  /** A prose step's kind, or a tool's. */
  kind: string;
  /** For a part of a tool call. */
  view?: string;
  field: SearchField;
  failed: boolean;
  text: string;
}

interface SearchHit {
  /** The step's best passage, and where in it the best match starts. */
  passage: SearchPassage;
  at: number;
  tier: number;
  score: number;
  isRepeat?: boolean;
}

/** A session in whose own text every term was seen. */
interface SearchResult {
  session: CatalogSession;
  title: string;
  /** Best first. Empty if only the title matches. */
  hits: SearchHit[];
  /** There may be more hits than these. */
  capped: boolean;
  /** The best of `SearchMatch.TIERS` that it reaches. */
  tier: number;
  rank: number;
}

/** As in the address. An empty string is no filter; `from` and `to` are days such as 2026-08-19. */
type SearchState = Record<"q" | "kind" | "project" | "agent" | "from" | "to" | "sort", string>;

/** What Back restores. */
interface SearchSnapshot {
  state: SearchState;
  shown: number;
  /** The address of the hit that was opened. */
  opened: string | null;
}

/** The part of Pagefind's runtime that searches one index. search/pagefind.py exposes it. */
declare class PagefindInstance {
  constructor(options: { basePath: string });
  throttledFetch(url: string): Promise<Partial<Response>>;
  init(language: string, options: { load_wasm: boolean }): Promise<void>;
  loadWasm(language: string): Promise<void>;
  preload(terms: string): Promise<void>;
  search(terms: string): Promise<{ results: { words: number[] }[] }>;
}
