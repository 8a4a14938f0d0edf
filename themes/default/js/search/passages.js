/* global Chunks, Page, Site */
"use strict";

/** Reads a session's text chunks as passages, and keeps the most recently read. */
const SearchPassages = (() => {
  const KEPT_CHARACTERS = 40_000_000;
  // As analysis/text.py has it.
  const TERMINAL_ESCAPE =
    // eslint-disable-next-line no-control-regex
    /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

  /** @typedef {{passages: SearchPassage[], size: number, prose: number[], tools: number[]}} Read */
  /** @type {Map<string, Read>} in the order of their last use */
  const kept = new Map();
  let keptSize = 0;

  /** @param {string} text */
  const plain = (text) => text.replace(TERMINAL_ESCAPE, "").normalize();

  /** @type {(entry: any[]) => SearchPassage[]} */
  function fromProse([step, kind, , source, eventKind, eventFailed]) {
    const text = plain(source);
    if (kind !== "event") {
      return [{ step, kind, field: kind === "thinking" ? "rest" : kind, failed: false, text }];
    }
    const failed = Boolean(eventFailed) || eventKind === "api_error";
    /** @type {SearchPassage} */
    const event = { step, kind, field: "rest", failed, text };
    if (eventKind !== "shell") return [event];
    return [{ ...event, field: "command", text: text.split("\n", 1)[0] }, event];
  }

  /** @type {(entry: any[]) => SearchPassage[]} */
  function fromTool([step, kind, status, parts]) {
    // Only an unfamiliar tool's name says something that its kind does not.
    const named = kind === "mcp" || kind === "other";
    const onFile = kind === "read" || kind === "write" || kind === "edit";
    return parts.flatMap((/** @type {Record<string, string>} */ { view, text, name }) => {
      if (named && view === "end") text = name;
      const isPath = view === "file" || (view === "target" && onFile);
      const field = view === "command" ? "command" : isPath ? "file" : "rest";
      // Every call of a tool has much the same arguments, such as "timeout", whether it fails or not.
      const failed = status === "failed" && view !== "arguments";
      return text ? { step, kind, view, field, failed, text: plain(text) } : [];
    });
  }

  /** @param {string} name */
  async function read(name) {
    const found = kept.get(name) ?? convert(name, await Chunks.load(name, { keep: false }));
    if (!kept.delete(name)) keptSize += found.size;
    kept.set(name, found);
    for (const [oldest, { size }] of kept) {
      if (keptSize <= KEPT_CHARACTERS) break;
      kept.delete(oldest);
      keptSize -= size;
    }
    return found;
  }

  /**
   * @param {string} name
   * @param {{steps: any[][], prose: number[], tools: number[]}} chunk
   * @returns {Read}
   */
  function convert(name, { steps, prose, tools }) {
    const passages = steps.flatMap(/-p\d+$/.test(name) ? fromProse : fromTool);
    const size = passages.reduce((sum, { text }) => sum + text.length, 0);
    return { passages, size, prose, tools };
  }

  /**
   * A session's chunks, and the steps that each may hold. A huge step runs on into the next chunk.
   * @param {string} key
   */
  async function chunksOf(key) {
    const { prose, tools } = await read(`${key}-p0`);
    /** @type {(starts: number[], letter: string) => {name: string, tools: boolean, first: number, last: number}[]} */
    const list = (starts, letter) =>
      starts.map((first, i) => ({
        name: `${key}-${letter}${i}`,
        tools: letter === "t",
        first,
        last: starts[i + 1] ?? Infinity,
      }));
    return [...list(prose, "p"), ...list(tools, "t")];
  }

  function forget() {
    kept.clear();
    keptSize = 0;
  }

  Page.register("*", (_root, signal) => Site.onRebuilt(forget, signal));
  return { read, chunksOf };
})();
