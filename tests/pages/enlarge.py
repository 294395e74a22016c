"""Captions that offer to enlarge their figure."""

from selenium.webdriver.common.by import By

_OFFERS = """
const hint = (caption) => caption.textContent + getComputedStyle(caption, "::after").content;
return [...document.querySelectorAll("figure:has(figcaption)")].filter((figure) =>
  figure.checkVisibility() && /enlarge/i.test(hint(figure.querySelector("figcaption"))));
"""


def idle_offers(browser, page):
    """Tap each such figure on a phone, and list those that do not grow by a quarter."""
    browser.open(page.as_uri(), "phone")
    found = []
    for anchor in ["", *browser.run("parts")]:
        browser.driver.execute_script("location.hash = arguments[0]", anchor)
        for figure in browser.driver.execute_script(_OFFERS):
            picture = figure.find_element(By.CSS_SELECTOR, "img, svg")
            before = picture.rect["width"]
            picture.click()
            if picture.rect["width"] < 1.25 * before:
                found.append(f"{page.name} does not enlarge: {figure.text[:40]}")
    return found
