"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { load } = require("./load.js");

const { PackedAddress } = load(["packed/address.js"]);
const HOME = "sessions/a.html";

test("a page's own address survives the trip through the hash", () => {
  for (const [path, query, hash] of [
    [HOME, "", "s12&q=a.html/b"],
    [HOME, "", "/files.html"],
    ["sessions/b.html", "", ""],
    ["files.html", "", "file=src/a.html/x?y"],
    ["search.html", "?q=a%2Fb.html", "kind=error"],
  ]) {
    const written = PackedAddress.write(path + query + (hash && `#${hash}`), HOME);
    assert.deepEqual(PackedAddress.read(written, HOME), { path, query, hash });
  }
});

test("the home page keeps a plain hash, and index.html stands for it", () => {
  assert.equal(PackedAddress.write(`${HOME}#s3`, HOME), "s3");
  assert.equal(PackedAddress.write("index.html", HOME), "");
});
