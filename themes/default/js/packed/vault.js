/* global PackedFiles */
"use strict";

/** Opens what publish/encryption.py sealed. */
const Vault = (() => {
  const NONCE_BYTES = 12;
  const HOME = "?home";
  const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);

  /**
   * The slow step. Its result is all that is needed to read the site.
   * @param {string} password
   * @param {PackedLock} lock
   */
  async function masterKey(password, { salt, rounds }) {
    const { subtle } = crypto;
    const typed = utf8(password.normalize("NFC"));
    const key = await subtle.importKey("raw", typed, "PBKDF2", false, ["deriveBits"]);
    const how = { hash: "SHA-256", salt: PackedFiles.fromBase64(salt), iterations: rounds };
    return new Uint8Array(await subtle.deriveBits({ name: "PBKDF2", ...how }, key, 256));
  }

  /**
   * Fails if the key is not this site's.
   * @param {Uint8Array<ArrayBuffer>} master
   * @param {PackedLock} lock
   * @returns {Promise<PackedVault>}
   */
  async function unlock(master, lock) {
    const { subtle } = crypto;
    const source = await subtle.importKey("raw", master, "HKDF", false, ["deriveKey"]);
    /** @type {(info: string, kind: AesDerivedKeyParams | HmacImportParams, uses: KeyUsage[]) => Promise<CryptoKey>} */
    const derive = (info, kind, uses) => {
      const how = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: utf8(info) };
      return subtle.deriveKey(how, source, kind, false, uses);
    };
    const content = await derive("content", { name: "AES-GCM", length: 256 }, [
      "encrypt",
      "decrypt",
    ]);
    const names = await derive("names", { name: "HMAC", hash: "SHA-256", length: 256 }, ["sign"]);

    /** @type {(path: string, iv: Uint8Array<ArrayBuffer>) => AesGcmParams} */
    const boundTo = (path, iv) => ({ name: "AES-GCM", iv, additionalData: utf8(path) });

    /** @type {PackedVault["open"]} */
    function open(path, sealed) {
      const how = boundTo(path, sealed.subarray(0, NONCE_BYTES));
      return subtle.decrypt(how, content, sealed.subarray(NONCE_BYTES));
    }

    return {
      home: new TextDecoder().decode(await open(HOME, PackedFiles.fromBase64(lock.home))),
      open,
      async name(path) {
        const digest = new Uint8Array(await subtle.sign("HMAC", names, utf8(path)), 0, 16);
        return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
      },
      async seal(path, data) {
        const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
        const sealed = await subtle.encrypt(boundTo(path, nonce), content, data);
        return new Uint8Array(await new Blob([nonce, sealed]).arrayBuffer());
      },
    };
  }

  /** @param {Uint8Array} bytes */
  const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

  return { masterKey, unlock, toBase64 };
})();
