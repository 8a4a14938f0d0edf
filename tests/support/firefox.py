"""Drives the installed Firefox. Playwright needs its own patched one, which treats files alike."""

import contextlib
import json
import shutil
import subprocess

from marionette_driver import Wait
from marionette_driver.marionette import Marionette

from tests.support.browser import unavailable

PREFERENCES = {
    "marionette.port": 0,
    # Marionette would turn this off, and so hide that each file has a storage of its own.
    "security.fileuri.strict_origin_policy": True,
}
PATIENCE_SECONDS = 60


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def wait_for(self, expression):
        wait = Wait(self.driver, timeout=PATIENCE_SECONDS)
        return wait.until(lambda _: self.evaluate(expression), message=expression)

    def find(self, selector):
        """The first element, once it is there."""
        return self.wait_for(f"document.querySelector({json.dumps(selector)})")

    def visit(self, url):
        """Go to a page, and wait until its scripts have finished starting."""
        self.driver.navigate(url)
        self.find("body[data-mounted]")


@contextlib.contextmanager
def running_firefox(profile):
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if not executable:
        unavailable("there is no Firefox on PATH")
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    # Offline, it still reaches loopback.
    options = ["--headless", "--marionette", "--offline", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([executable, *options], **quiet) as process:
        try:
            note = profile / "MarionetteActivePort"
            wait = Wait(None, timeout=PATIENCE_SECONDS)
            port = wait.until(lambda _: note.is_file() and note.read_text(), message="no start")
            driver = Marionette("127.0.0.1", port=int(port))
            driver.start_session()
            driver.set_window_rect(width=1440, height=980)
            yield Firefox(driver)
            driver.delete_session()
        finally:
            process.terminate()
