"""The manual's search, used as a reader uses it."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


@contextmanager
def _served(folder):
    """A browser lets no page from a file load the search index, so it needs a server."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def pages_found(browser, site, query):
    """Type into the search box, and name the pages whose results quote the query."""
    driver = browser.driver
    with _served(site) as address:
        browser.open(f"{address}/index.html")
        status = driver.find_element(By.CLASS_NAME, "md-search-result__meta")
        wait = WebDriverWait(driver, 60, poll_frequency=0.1)
        wait.until(lambda _: "Type to start" in status.get_attribute("textContent"))
        box = driver.find_element(By.NAME, "query")
        box.click()
        # All at once, as when pasted, so that the first answer is not that to a part of the query.
        driver.execute_script("arguments[0].value = arguments[1]", box, query[:-1])
        box.send_keys(query[-1])
        wait.until(lambda _: "matching" in status.get_attribute("textContent"))
        return {
            link.get_attribute("pathname").lstrip("/")
            for link in driver.find_elements(By.CLASS_NAME, "md-search-result__link")
            if query in link.get_attribute("textContent")
        }
