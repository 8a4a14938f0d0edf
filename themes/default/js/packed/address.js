"use strict";

/**
 * A packed site is one document, so the page's own address lives in the hash, which no host sees:
 * `#/sessions/KEY.html/s12`, `#/search.html?q=word`. Any other hash is the home page's.
 */
const PackedAddress = (() => {
  const IN_HASH = /^\/([^?]*?\.html)(\?[^/]*)?(?:\/(.*))?$/;
  const IN_SITE = /^([^?#]*)(\?[^#]*)?(?:#(.*))?$/s;

  /**
   * @param {RegExpExecArray} match
   * @param {string} home
   * @returns {PackedPlace}
   */
  const placeOf = ([, path, query = "", hash = ""], home) => ({
    path: path === "index.html" ? home : path,
    query,
    hash,
  });

  /**
   * @param {string} hash without its `#`
   * @param {string} home the path of the home page
   * @returns {PackedPlace}
   */
  function read(hash, home) {
    const match = IN_HASH.exec(hash);
    return match ? placeOf(match, home) : { path: home, query: "", hash };
  }

  /**
   * The hash for a path inside the site, which may end in a query or a hash of its own.
   * @param {string} target
   * @param {string} home
   */
  function write(target, home) {
    const match = /** @type {RegExpExecArray} */ (IN_SITE.exec(target));
    const { path, query, hash } = placeOf(match, home);
    if (path === home && !query && !hash.startsWith("/")) return hash;
    return `/${path}${query.replaceAll("/", "%2F")}${hash && `/${hash}`}`;
  }

  /** @param {string} target */
  const isPage = (target) => /^[^?#]*\.html($|[?#])/.test(target);

  return { read, write, isPage };
})();
