/* global Dom, PackedFiles, Site, t */
"use strict";

/** The one loader of data. A chunk is a script that hands over gzipped bytes as base64. */
const Chunks = (() => {
  /** @type {Map<string, string>} */
  const received = new Map();
  /** @type {Map<string, Promise<any>>} */
  const kept = new Map();
  let cacheBreaker = "";

  /**
   * Called by a chunk's script.
   * @param {string} name
   * @param {string} encoded
   */
  function receive(name, encoded) {
    received.set(name, encoded);
  }

  /**
   * @param {string} name
   * @returns {Promise<string>}
   */
  function request(name) {
    return new Promise((resolve, reject) => {
      const script = Dom.el("script", { src: Site.url(`chunks/${name}.js${cacheBreaker}`) });
      script.onload = script.onerror = () => {
        const encoded = received.get(name);
        received.delete(name);
        script.remove();
        if (encoded) resolve(encoded);
        else reject(new Error(t("{file} is missing or damaged.", { file: `chunks/${name}.js` })));
      };
      document.head.append(script);
    });
  }

  /** @param {string} encoded */
  function fromBase64(encoded) {
    if (Uint8Array.fromBase64) return Uint8Array.fromBase64(encoded);
    const binary = atob(encoded);
    const decoded = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) decoded[i] = binary.charCodeAt(i);
    return decoded;
  }

  /** @param {string} name */
  async function open(name) {
    if (Site.packed) return new Response(await PackedFiles.read(`chunks/${name}.js`));
    const { body } = new Response(fromBase64(await request(name)));
    return new Response(body?.pipeThrough(new DecompressionStream("gzip")));
  }

  /**
   * A JSON chunk's value. Callers share it, so they must not change it.
   * @param {string} name
   * @param {{keep?: boolean}} [options] `keep: false` suits a pass over very many chunks
   * @returns {Promise<any>}
   */
  function load(name, { keep = true } = {}) {
    const value = kept.get(name) ?? open(name).then((response) => response.json());
    if (keep && !kept.has(name)) {
      kept.set(name, value);
      value.catch(() => kept.delete(name));
    }
    return value;
  }

  /** @param {string} name */
  async function bytes(name) {
    return new Uint8Array(await (await open(name)).arrayBuffer());
  }

  /** After a rebuild: load every chunk anew, past the browser's cache too. */
  function forget() {
    kept.clear();
    cacheBreaker = `?${Date.now()}`;
  }

  return { receive, load, bytes, forget };
})();
