"""Reading an analytics page in a browser."""

import csv
import io

from playwright.sync_api import expect

# Everything on the page: each panel's CSV is what its button would download.
_READ = """async (hash) => {
  if (hash !== null) {
    await new Promise((done) => {
      const options = { subtree: true, attributeFilter: ["data-drawn"] };
      new MutationObserver(done).observe(document, options);
      location.hash = hash;
    });
  }
  while (document.querySelector("progress")) await new Promise((done) => setTimeout(done, 10));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const figures = all(".tile, .dash-figures > div").map(({ children }) => {
    const [label, ...texts] = [...children].map((child) => child.textContent);
    return [label, texts];
  });
  const files = {};
  const { download } = Transfer;
  Transfer.download = (name, text) => (files[name.replace(".csv", "")] = text);
  for (const button of all("[aria-label='Download as CSV']")) button.click();
  Transfer.download = download;
  const isEmpty = all(".dashboard .empty").length > 0;
  return { figures: Object.fromEntries(figures), files, isEmpty };
}"""


class Shown:
    """What the page shows, after going to `state` if that is given."""

    def __init__(self, page, state=None):
        found = page.evaluate(_READ, state)
        self.figures, self.is_empty, self._files = (
            found["figures"],
            found["isEmpty"],
            found["files"],
        )

    def rows(self, panel):
        """None of them if the page has no such panel."""
        return list(csv.DictReader(io.StringIO(self._files.get(panel, "").lstrip("\ufeff"))))

    def column(self, panel, name, key=None):
        """The figures that are neither unknown nor zero, by `key` or else by the first column."""
        rows = self.rows(panel)
        values = {row[key or next(iter(row))]: float(row.get(name) or 0) for row in rows}
        return {label: value for label, value in values.items() if value}

    def count(self, label):
        return int(self.figures[label][0].replace(",", ""))


def panel(page, name):
    return page.locator(f"[data-panel={name}]")


def expect_lead(page, text):
    expect(page.locator(".dash-lead")).to_contain_text(text)


def state_of(page):
    return page.url.partition("#")[2]
