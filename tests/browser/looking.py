"""What browser tests ask of a page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def check_accessible(page):
    """Nothing serious for axe, and no sideways scrolling."""
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [
        (rule["id"], [node["html"][:150] for node in rule["nodes"][:3]])
        for rule in found
        if rule["impact"] in ("serious", "critical")
    ]
    assert not serious, page.url
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url


def face(page):
    return page.locator(".face")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def study(page, address):
    page.goto(address)
    expect(face(page)).to_be_visible()


def until(page, condition):
    """Waits by polling, as the content policy forbids Playwright's own way."""
    for _ in range(1200):
        if condition():
            return
        page.wait_for_timeout(50)
    raise AssertionError("It never happened")


def saved(page):
    until(page, lambda: not page.evaluate("Object.keys(localStorage).some((key) => key.includes('outbox'))"))


def drawn(page):
    expect(page.locator(".panels")).to_have_attribute("aria-busy", "false")
