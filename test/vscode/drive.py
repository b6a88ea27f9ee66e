"""Drives the extension in code-server, for extension.test."""

import contextlib
import re
import shutil
import subprocess
from pathlib import Path

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from browser import chromium

PROJECT = Path("project").resolve()


@contextlib.contextmanager
def code_server():
    """Gives the address of a server of our own."""
    options = ["--auth=none", "--bind-addr=127.0.0.1:0", "--session-socket=session"]
    options += ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
    options += [f"--extensions-dir={Path('extensions').resolve()}"]
    with subprocess.Popen(["code-server", *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"listening on (http\S+)", line) for line in server.stdout)
            yield next(filter(None, addresses))[1]
        finally:
            server.terminate()


with code_server() as address, chromium() as page:

    def wait(condition):
        ignored = [StaleElementReferenceException]
        try:
            return WebDriverWait(page, 120, ignored_exceptions=ignored).until(lambda _: condition())
        finally:
            page.save_screenshot("last.png")

    def find(selector, text=""):
        items = page.find_elements(By.CSS_SELECTOR, selector)
        return next((item for item in items if item.is_displayed() and text in item.text), None)

    def press(*keys):
        chain = ActionChains(page)
        for key in keys[:-1]:
            chain.key_down(key)
        chain.send_keys(keys[-1])
        for key in keys[:-1]:
            chain.key_up(key)
        chain.perform()

    def problem(text):
        return find(".markers-panel .monaco-list-row", text)

    page.get(f"{address}?folder={PROJECT}")
    wait(lambda: find(".explorer-item", "scale.cu")).click()
    wait(lambda: find(".notification-list-item", "The program '../installed' was not found"))

    Path("installed").symlink_to(shutil.which("cuda-lint"))
    wait(lambda: find(".notification-list-item .monaco-button", "Try again")).click()
    press(Keys.CONTROL, Keys.SHIFT, "m")
    wait(lambda: problem("at element 1000"))
    wait(lambda: problem("in thread 232 of block 3"))

    wait(lambda: problem("cuda-mismatched-free")).click()
    wait(lambda: find(".view-line", "cudaFreeHost")).click()
    press(Keys.CONTROL, ".")
    wait(lambda: find(".action-widget .monaco-list-row", "cudaFree"))
    page.save_screenshot("screenshot.png")
    press(Keys.ENTER)
    wait(lambda: find(".view-line", "cudaFree(values)"))

    # The finding goes with the edit, before the file is saved.
    wait(lambda: not problem("cuda-mismatched-free") and problem("at element 1000"))
    assert "cudaFreeHost" in (PROJECT / "scale.cu").read_text()
