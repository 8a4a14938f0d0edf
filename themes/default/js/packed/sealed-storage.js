/* global PackedFiles, Vault */
"use strict";

/** Stands in for localStorage in an encrypted site, whose stars and titles tell of its sessions. */
const SealedStorage = (() => {
  const NAME = "?preferences";
  // Read before the first paint, and no secret.
  const APPEARANCE = /^agentsite:(theme|contrast|motion|text)$/;

  /**
   * @param {PackedVault} vault
   * @returns {Promise<PreferenceStore>}
   */
  async function open(vault) {
    const slot = `agentsite-sealed:${location.pathname.replace(/index\.html$/, "")}`;
    /** @type {Map<string, string>} */
    let values = new Map();
    let saving = Promise.resolve();

    async function load() {
      try {
        const sealed = PackedFiles.fromBase64(localStorage.getItem(slot) ?? "");
        values = new Map(JSON.parse(new TextDecoder().decode(await vault.open(NAME, sealed))));
      } catch {
        // There is nothing yet, storage is refused, or the site was encrypted anew.
      }
    }

    async function save() {
      const sealed = await vault.seal(NAME, new TextEncoder().encode(JSON.stringify([...values])));
      localStorage.setItem(slot, Vault.toBase64(sealed));
    }

    /** @type {(key: string, text: string | null) => void} */
    function change(key, text) {
      if (text === null) values.delete(key);
      else values.set(key, text);
      // If storage is refused or full, the value still lasts as long as the tab.
      saving = saving.then(save).catch(() => {});
    }

    addEventListener("storage", async ({ key }) => {
      if (key !== slot) return;
      await load();
      for (const key of values.keys()) dispatchEvent(new StorageEvent("storage", { key }));
    });
    await load();
    return {
      getItem: (key) =>
        APPEARANCE.test(key) ? localStorage.getItem(key) : (values.get(key) ?? null),
      setItem: (key, text) =>
        APPEARANCE.test(key) ? localStorage.setItem(key, text) : change(key, text),
      removeItem: (key) =>
        APPEARANCE.test(key) ? localStorage.removeItem(key) : change(key, null),
    };
  }

  return { open };
})();
