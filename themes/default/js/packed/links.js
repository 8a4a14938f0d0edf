/* global Packed, PackedAddress, PackedFiles */
"use strict";

/** Makes the links and images of ordinary pages work inside one document. */
const PackedLinks = (() => {
  const RELATIVE = /^(?![a-z][a-z0-9+.-]*:|[/#]|$)/i;
  const TARGETS = "a[href], a[data-href], img[src], img[data-src]";
  /** @type {Record<string, string>} */
  const TYPES = {
    jpg: "image/jpeg",
    svg: "image/svg+xml",
    pdf: "application/pdf",
    txt: "text/plain",
  };
  /** @type {Map<string, Promise<string>>} */
  const objectUrls = new Map();

  /** @param {string} path */
  async function makeObjectUrl(path) {
    const extension = path.split(".").at(-1) ?? "";
    const type = TYPES[extension] ?? `image/${extension}`;
    return URL.createObjectURL(new Blob([await PackedFiles.read(path)], { type }));
  }

  /**
   * @param {Element} element
   * @param {string} pagePath
   */
  function repair(element, pagePath) {
    const name = element.matches("img") ? "src" : "href";
    // The page that a one-file export shows without scripts has its relative addresses set aside.
    const written = element.getAttribute(`data-${name}`) ?? element.getAttribute(name) ?? "";
    if (!RELATIVE.test(written)) return;
    const { pathname, search, hash } = new URL(written, `file:///${pagePath}`);
    const path = pathname.slice(1);
    element.removeAttribute(`data-${name}`);
    if (PackedAddress.isPage(path))
      return element.setAttribute(name, Packed.url(path + search + hash));
    element.removeAttribute(name);
    if (element.hasAttribute("download"))
      element.setAttribute("download", path.replace(/.*\//, ""));
    const url = objectUrls.get(path) ?? makeObjectUrl(path);
    objectUrls.set(path, url);
    url.then(
      (address) => element.setAttribute(name, address),
      (error) => element.matches("img") && element.replaceWith(error.message),
    );
  }

  /**
   * @param {Element} root
   * @param {string} pagePath what its relative addresses start from
   */
  function repairAll(root, pagePath) {
    if (root.matches(TARGETS)) repair(root, pagePath);
    for (const element of root.querySelectorAll(TARGETS)) repair(element, pagePath);
  }

  /**
   * Keep new images from asking for their files. They get them once they are in the page.
   * @param {ParentNode} root
   */
  function holdImages(root) {
    for (const image of root.querySelectorAll("img[src]")) {
      const source = image.getAttribute("src") ?? "";
      if (!RELATIVE.test(source)) continue;
      image.setAttribute("data-src", source);
      image.removeAttribute("src");
    }
  }

  /** Free the images of the page that is being left. */
  function release() {
    for (const url of objectUrls.values()) url.then(URL.revokeObjectURL, () => {});
    objectUrls.clear();
  }

  /**
   * The link to a page of this site that an event is on, and its full address.
   * @param {Event} event
   */
  function linkOf({ target }) {
    const link = target instanceof Element ? target.closest("a[href]") : null;
    const href = link?.getAttribute("href") ?? "";
    const { path, query } = Packed.place();
    const address = href.startsWith("#") ? Packed.url(path + query + href) : href;
    return link && address.startsWith(Packed.url("index.html")) ? { link, href, address } : null;
  }

  /** @param {MouseEvent} event */
  function follow(event) {
    const found = event.defaultPrevented || event.button > 1 ? null : linkOf(event);
    if (!found) return;
    event.preventDefault();
    // A tab that a script opens inherits this one's session, and so stays unlocked.
    if (event.button || event.ctrlKey || event.metaKey || event.shiftKey) open(found.address);
    else Packed.go(found.address);
  }

  /**
   * "Copy link" needs the full address, and page scripts need the short one back.
   * @param {Event} event
   */
  function spellOut(event) {
    const found = linkOf(event);
    if (!found) return;
    found.link.setAttribute("href", found.address);
    const restore = () => found.link.setAttribute("href", found.href);
    for (const type of ["pointerdown", "keydown"]) {
      addEventListener(type, restore, { once: true, capture: true });
    }
  }

  function watch() {
    new MutationObserver((changes) => {
      for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
        if (node instanceof Element) repairAll(node, document.body.dataset.path ?? "");
      }
    }).observe(document.body, { childList: true, subtree: true });
    addEventListener("click", follow);
    addEventListener("auxclick", follow);
    addEventListener("contextmenu", spellOut);
  }

  return { repairAll, holdImages, release, watch };
})();
