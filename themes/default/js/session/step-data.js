/* global Chunks */
"use strict";

/** Reads steps out of a session's text chunks (render/session/text_chunks.py). */
const StepData = (() => {
  const SUBAGENTS_AT_ONCE = 16;

  /**
   * The numbers of the chunks that hold a step.
   * @param {number[]} starts the first step of each chunk
   * @param {number} step
   */
  function chunksHolding(starts, step) {
    const last = starts.findLastIndex((start) => start <= step);
    const first = starts[last] === step ? starts.indexOf(step) : last;
    return last < 0 ? [] : Array.from({ length: last - first + 1 }, (_, i) => first + i);
  }

  /** @type {(index: {key: string}, source: StepHit["source"], number: number) => string} */
  const chunkName = (index, source, number) => `${index.key}-${source[0]}${number}`;

  /**
   * An entry of either kind of chunk, as parts.
   * @param {any[]} entry
   * @returns {StepPart[]}
   */
  function partsOf(entry) {
    return typeof entry[3] === "string"
      ? [{ view: "text", text: entry[3], name: entry[1] }]
      : entry.at(-1);
  }

  /**
   * @param {TranscriptIndex} index
   * @param {StepHit["source"]} source
   * @param {number} step
   * @returns {StepPiece[]}
   */
  function pieces(index, source, step) {
    const numbers = chunksHolding(index[source], step);
    return numbers.map((number) => async () => {
      const chunk = await Chunks.load(chunkName(index, source, number), {
        keep: numbers.length === 1,
      });
      const entry = [...chunk.steps, ...(chunk.folded ?? [])].find(([each]) => each === step);
      return entry ? partsOf(entry) : [];
    });
  }

  /**
   * The whole text of those of a step's parts that `wanted` picks.
   * @param {StepPiece[]} stepPieces
   * @param {(part: StepPart) => boolean} wanted
   */
  async function text(stepPieces, wanted, separator = "") {
    const texts = [];
    for (const piece of stepPieces) {
      const parts = (await piece()).filter(wanted);
      texts.push(parts.map((part) => part.text).join(separator));
    }
    return texts.join("");
  }

  /** @param {any[]} entry whether a subagent's instruction or answer may be repeated in it */
  const isRelay = ([, kind, , , event]) =>
    kind === "subagent" || event === "notification" || event === "agent_message";

  /** @type {(text: string, match: [number, number]) => string} */
  function passageAt(text, [start, end]) {
    const [before, after] = [text.slice(Math.max(0, start - 30), start), text.slice(end, end + 30)];
    return `${before.split("\n").at(-1)}${text.slice(start, end)}${after.split("\n")[0]}`.trim();
  }

  /** @type {(parts: StepPart[], matcher: Matcher, at: Omit<StepHit, "part" | "nth" | "passage">) => StepHit[]} */
  const hitsIn = (parts, matcher, at) =>
    parts.flatMap(({ text }, part) =>
      matcher(text).map((match, nth) => ({ ...at, part, nth, passage: passageAt(text, match) })),
    );

  /**
   * Matches in the whole session, in the order of its steps. It stops once it is past `limit`.
   * @param {Pick<TranscriptIndex, "key" | "prose" | "tools">} index
   * @param {Matcher} matcher
   * @param {number} limit for each kind of chunk
   * @param {AbortSignal} signal
   */
  async function search(index, matcher, limit, signal) {
    /** @type {StepHit[][]} */
    const found = [];
    let complete = true;
    for (const source of /** @type {const} */ (["prose", "tools"])) {
      const starts = index[source];
      let count = 0;
      for (let number = 0; number < starts.length && !signal.aborted; number++) {
        if (count > limit) {
          complete = false;
          break;
        }
        const name = chunkName(index, source, number);
        for (const entry of (await Chunks.load(name, { keep: starts.length < 100 })).steps) {
          const step = entry[0];
          const piece = starts[number] === step ? number - starts.indexOf(step) : 0;
          const at = { step, source, piece, isRelay: isRelay(entry) };
          const hits = hitsIn(partsOf(entry), matcher, at);
          count += hits.length;
          found.push(hits);
        }
      }
    }
    return { hits: found.flat().sort((a, b) => a.step - b.step), complete };
  }

  /** @type {(hit: StepHit) => number} the step of the outermost transcript that holds it */
  const outerStep = (hit) => hit.via?.[0].step ?? hit.step;

  /**
   * As `search`, with the matches of subagents at any depth, each at the step that opens it.
   * @param {string} key
   * @param {Matcher} matcher
   * @param {number} limit
   * @param {AbortSignal} signal
   * @param {Set<string>} seen the sessions that need no searching again
   * @returns {Promise<{hits: StepHit[], complete: boolean}>}
   */
  async function searchFamily(key, matcher, limit, signal, seen = new Set()) {
    seen.add(key);
    const { prose, tools, subagents } = await Chunks.load(`${key}-p0`);
    const own = await search({ key, prose, tools }, matcher, limit, signal);
    /** @type {[key: string, step: number][]} A step past the last is for one that no call started. */
    const waiting = [...subagents];
    /** @type {StepHit[]} */
    const nested = [];
    let { complete } = own;
    while (waiting.length && !signal.aborted && own.hits.length + nested.length <= limit) {
      const room = limit - own.hits.length - nested.length;
      const batch = waiting.splice(0, SUBAGENTS_AT_ONCE).filter(([each]) => !seen.has(each));
      const searches = batch.map(async ([key, step]) => {
        const found = await searchFamily(key, matcher, room, signal, seen);
        complete &&= found.complete;
        return found.hits.map((hit) => ({ ...hit, via: [{ step, key }, ...(hit.via ?? [])] }));
      });
      for (const hit of (await Promise.all(searches)).flat()) nested.push(hit);
    }
    complete &&= !waiting.length;
    // An instruction or an answer is in both sessions, and counts in the subagent's alone.
    const sent = new Set(nested.map(({ passage }) => passage));
    const rest = own.hits.filter(({ passage, isRelay }) => !isRelay || !sent.has(passage));
    // A subagent's steps are shown above the call's own text.
    return { hits: [...nested, ...rest].sort((a, b) => outerStep(a) - outerStep(b)), complete };
  }

  /**
   * @param {TranscriptIndex} index
   * @param {StepHit["source"]} source
   * @param {number} step
   * @param {Matcher} matcher
   * @returns {Promise<StepHit | undefined>}
   */
  async function firstHit(index, source, step, matcher) {
    for (const [piece, load] of pieces(index, source, step).entries()) {
      const [hit] = hitsIn(await load(), matcher, { step, source, piece });
      if (hit) return hit;
    }
  }

  return { pieces, text, searchFamily, outerStep, firstHit };
})();
