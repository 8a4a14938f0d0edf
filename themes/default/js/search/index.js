/* global Chunks, PagefindInstance, Vendor */
"use strict";

/** Asks Pagefind which sections of which sessions have a token. search/shards.py writes the index. */
const SearchIndex = (() => {
  /** @type {SearchField[]} in the order of `Field` in search/document.py */
  const FIELDS = ["prompt", "command", "file", "error", "reply", "rest"];
  const NUMBERS_IN_SECTION = 5;
  /** @type {WeakMap<object, Promise<((token: string) => Promise<SearchSection[]>)[]>>} */
  const opened = new WeakMap();
  /** @type {Promise<void> | null} */
  let runtime = null;

  /**
   * A Pagefind that is handed its files, since it cannot fetch them from disk.
   * @param {unknown} entry
   * @param {(url: string) => Promise<Uint8Array<ArrayBuffer>>} bytesOf
   */
  function instance(entry, bytesOf) {
    const pagefind = new PagefindInstance({ basePath: "/" });
    pagefind.throttledFetch = async (url) => ({
      json: async () => entry,
      arrayBuffer: async () => (await bytesOf(url)).buffer,
    });
    return pagefind;
  }

  /**
   * Load the script and the WebAssembly that all volumes share.
   * @param {string} script
   */
  async function startRuntime(script) {
    try {
      const [wasm] = await Promise.all([Chunks.bytes("search/wasm"), Vendor.loadFile(script)]);
      await instance(null, async () => wasm).loadWasm("unknown");
    } catch (error) {
      runtime = null;
      throw error;
    }
  }

  /**
   * Gives a function that looks a token up in one Pagefind index.
   * @param {string} name
   * @param {string} script
   */
  async function openVolume(name, script) {
    runtime ??= startRuntime(script);
    const [volume] = await Promise.all([Chunks.load(name, { keep: false }), runtime]);
    /** @type {unknown} */
    let failure = null;
    const pagefind = instance(volume.entry, async (url) => {
      if (url.endsWith(".pf_meta")) return Uint8Array.from(volume.meta);
      // Pagefind would carry on without the chunk, and so leave hits out unnoticed.
      return Chunks.bytes(`${name}-${url.split(/[/.]/)[2]}`).catch((error) => {
        throw (failure = error);
      });
    });
    // With no language, Pagefind does not start a text segmenter, which tokens have no use for.
    await pagefind.init("", { load_wasm: false });

    const sectionAt = sectionFinder(volume.keys, volume.sections);
    return async (/** @type {string} */ token) => {
      failure = null;
      // Pagefind loads one chunk for a prefix, though the words that start with it may run on.
      const further = volume.chunkStarts.filter((/** @type {string} */ s) => s.startsWith(token));
      if (further.length) await pagefind.preload([token, ...further].join(" "));
      const { results } = await pagefind.search(token);
      if (failure) throw failure;
      return [...new Set(results[0]?.words.map(sectionAt))];
    };
  }

  /**
   * @param {string[]} keys
   * @param {number[]} numbers as `Volume.sections` in search/volumes.py
   * @returns {(position: number) => SearchSection}
   */
  function sectionFinder(keys, numbers) {
    /** @type {(SearchSection & {end: number})[]} */
    const sections = [];
    for (let i = 0, end = 0; i < numbers.length; i += NUMBERS_IN_SECTION) {
      const [length, session, field, first, last] = numbers.slice(i, i + NUMBERS_IN_SECTION);
      sections.push({
        key: keys[session],
        field: FIELDS[field],
        first,
        last,
        end: (end += length),
      });
    }
    return (position) => {
      let [low, high] = [0, sections.length - 1];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (position < sections[middle].end) high = middle;
        else low = middle + 1;
      }
      return sections[low];
    };
  }

  /** Start Pagefind, unless it runs already. A rebuild under `serve` brings a new directory. */
  async function open() {
    /** @type {SearchDirectory} */
    const directory = await Chunks.load("search/directory");
    const names = Object.entries(directory.volumes).flatMap(([shard, count]) =>
      Array.from({ length: count }, (_, number) => `search/${shard}-${number}`),
    );
    const opening =
      opened.get(directory) ?? Promise.all(names.map((name) => openVolume(name, directory.script)));
    opened.set(directory, opening);
    opening.catch(() => opened.delete(directory));
    return opening;
  }

  /**
   * The sections that have this token.
   * @param {SearchToken} token
   */
  async function lookUp({ text, whole }) {
    const volumes = await open();
    // See `ended` in search/words.py.
    const word = whole ? text + (text.length % 10) : text;
    return (await Promise.all(volumes.map((find) => find(word)))).flat();
  }

  const shards = async () => Object.keys((await Chunks.load("search/directory")).volumes);

  /** Gives a function that finds a stretch's filter of word pairs. */
  async function pairFilters() {
    /** @type {Record<string, Record<number, string>>[]} */
    const all = await Promise.all((await shards()).map((s) => Chunks.load(`search/${s}-pairs`)));
    return (/** @type {{key: string, first: number}} */ { key, first }) =>
      all.find((filters) => key in filters)?.[key][first] ?? "f";
  }

  return { open, lookUp, shards, pairFilters };
})();
