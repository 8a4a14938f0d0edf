/* global PackedFiles, Vault */
"use strict";

/** Gets the key: from this tab's own session, from another tab of the site, or from the reader. */
const Unlock = (() => {
  /**
   * @param {PackedLock} lock
   * @returns {Promise<PackedVault>}
   */
  function run(lock) {
    const { words, folder } = PackedFiles.settings;
    const slot = `agentsite-key:${lock.salt}`;
    const form = /** @type {HTMLFormElement} */ (document.querySelector(".unlock"));
    const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
    const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
    const message = /** @type {HTMLElement} */ (form.querySelector("[role=alert]"));
    const isHosted = location.protocol.startsWith("http");
    // A single file is mostly shown by a gist viewer, whose origin runs anyone's scripts.
    const keepsKey = Boolean(folder) || !isHosted;
    // On disk, a channel could be joined by any other file that the reader opens.
    const tabs = isHosted && keepsKey ? new BroadcastChannel(slot) : null;

    return new Promise((resolve) => {
      /** @param {string} key */
      async function tryKey(key) {
        resolve(await Vault.unlock(PackedFiles.fromBase64(key), lock));
        if (tabs) tabs.onmessage = ({ data }) => data === null && tabs.postMessage(key);
        try {
          if (keepsKey) sessionStorage.setItem(slot, key);
        } catch {
          // Storage is refused, so a reload will ask again.
        }
      }

      /** @param {SubmitEvent} event */
      async function submit(event) {
        event.preventDefault();
        button.disabled = true;
        message.textContent = "";
        try {
          await tryKey(Vault.toBase64(await Vault.masterKey(input.value, lock)));
        } catch {
          message.textContent = words.wrong;
          input.ariaInvalid = "true";
          input.select();
          input.focus();
          button.disabled = false;
        }
      }

      function ask() {
        form.hidden = false;
        if (!crypto.subtle) {
          message.textContent = words.insecure;
          input.disabled = button.disabled = true;
          return;
        }
        form.addEventListener("submit", submit);
        input.focus();
        if (!tabs) return;
        tabs.onmessage = ({ data }) => typeof data === "string" && tryKey(data).catch(() => {});
        tabs.postMessage(null);
      }

      const remembered = async () => tryKey(sessionStorage.getItem(slot) ?? "");
      remembered().catch(ask);
    });
  }

  return { run };
})();
