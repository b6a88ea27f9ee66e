"""Reads and filters the report of html.test in Chromium."""

import sys
from pathlib import Path

from selenium.webdriver.common.by import By

from browser import chromium

with chromium() as page:
    page.get(Path(sys.argv[1]).resolve().as_uri())

    def select(selector):
        return [
            item for item in page.find_elements(By.CSS_SELECTOR, selector) if item.is_displayed()
        ]

    def press(value):
        next(item for item in select("nav button") if item.get_attribute("value") == value).click()

    def shown():
        return [item.get_attribute("data-check") for item in select(".finding")]

    assert shown() == ["cuda-mismatched-free", "cuda-unchecked-status"], shown()
    assert "absent.h" in select("tr[data-file='src/partial.cu']")[0].text

    select("summary")[0].click()
    assert "device" in select("mark")[0].text
    assert any(
        "is allocated here" in step.text and "cudaMalloc" in step.text for step in select("li")
    )
    markup = 'é </pre></script><script>document.title = "run"</script> &amp;'
    assert any(markup in source.text for source in select("pre"))
    assert page.title == "cuda-lint report" and not page.find_elements(By.TAG_NAME, "img")

    press('<img src=x onerror=alert(1)>".cpp')
    assert shown() == ["cuda-unchecked-status"] and len(select("tr[data-file]")) == 1
    press("cuda-mismatched-free")
    assert shown() == [] and select("#shown")[0].text == "0 of 2"
    press('<img src=x onerror=alert(1)>".cpp')
    assert shown() == ["cuda-mismatched-free"]
    select("#search")[0].send_keys("no such words")
    assert shown() == []

    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    assert page.get_log("browser") == []
