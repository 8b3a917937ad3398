"""Key to paint in a review, with no network delay and with 200 ms."""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from bench._measuring import table
from tests.chromium import chromium
from tests.site import Site

KEYS = {"h": "Hint", "ArrowDown": "Flip", "4": "Grade and next card"}
DELAYS = (0, 200)
# From the key to the end of the first frame that shows other text.
WATCH = """() => {
  const text = () =>
    document.querySelector(".face").textContent + document.querySelector(".hints").textContent;
  addEventListener("keydown", (event) => {
    const before = text();
    window.painted = new Promise((resolve) => {
      const look = () => text() === before
        ? requestAnimationFrame(look)
        : setTimeout(() => resolve(performance.now() - event.timeStamp));
      requestAnimationFrame(look);
    });
  }, true);
}"""


def main() -> None:
    times: dict[tuple[str, int], list[float]] = {(key, delay): [] for key in KEYS for delay in DELAYS}
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)).start() as site, chromium() as browser:
        page = browser.new_page(base_url=site.url)
        page.goto("/demos/")
        page.goto("/review/?new=100")
        page.evaluate(WATCH)
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        for delay in DELAYS * 30:
            conditions = {
                "offline": False,
                "latency": delay,
                "downloadThroughput": -1,
                "uploadThroughput": -1,
            }
            network.send("Network.emulateNetworkConditions", conditions)
            expect(page.locator(".face")).to_be_visible()
            for key in KEYS:
                page.wait_for_timeout(150)
                page.keyboard.press(key)
                times[key, delay].append(page.evaluate("window.painted"))
    table(
        ["Key to paint, median of 30", "No delay", "200 ms of delay"],
        *(
            [name, *(f"{statistics.median(times[key, d]):.0f} ms" for d in DELAYS)]
            for key, name in KEYS.items()
        ),
    )


if __name__ == "__main__":
    main()
