"use strict";

/** The site's files, gzipped and perhaps sealed: in this document, or each in a script beside it. */
const PackedFiles = (() => {
  /** @type {PackedSettings} */
  const settings = JSON.parse(document.getElementById("packed-settings")?.textContent ?? "");
  /** @type {Map<string, Element>} */
  const inline = new Map();
  for (const element of document.querySelectorAll("script[data-file]")) {
    inline.set(element.getAttribute("data-file") ?? "", element);
    element.remove();
  }
  /** @type {WeakMap<Element, string>} */
  const received = new WeakMap();
  /** @type {PackedVault | undefined} */
  let vault;

  /** @param {string} encoded */
  function fromBase64(encoded) {
    if (Uint8Array.fromBase64) return Uint8Array.fromBase64(encoded);
    const binary = atob(encoded);
    const decoded = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) decoded[i] = binary.charCodeAt(i);
    return decoded;
  }

  /**
   * Called by a file's script.
   * @param {string} encoded
   */
  function receive(encoded) {
    if (document.currentScript) received.set(document.currentScript, encoded);
  }

  /**
   * @param {string} name
   * @returns {Promise<string | undefined>} nothing if there is no such file
   */
  async function request(name) {
    if (!settings.folder) return inline.get(name)?.textContent;
    const script = document.createElement("script");
    script.src = `${settings.folder}/${name.slice(0, 2)}/${name.slice(2)}.js`;
    const { type } = await new Promise((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    script.remove();
    return type === "load" ? (received.get(script) ?? "") : undefined;
  }

  /** @param {string} path inside the site */
  async function read(path) {
    const encoded = await request(vault ? await vault.name(path) : path);
    if (encoded === undefined) throw new Error(settings.words.missing);
    try {
      const stored = fromBase64(encoded);
      const { body } = new Response(vault ? await vault.open(path, stored) : stored);
      return await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    } catch {
      throw new Error(settings.words.damaged);
    }
  }

  /** @param {string} path */
  const text = async (path) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(await read(path));

  /** @param {PackedVault} unlocked */
  function useVault(unlocked) {
    vault = unlocked;
    settings.home = unlocked.home;
  }

  return { settings, fromBase64, receive, read, text, useVault };
})();
