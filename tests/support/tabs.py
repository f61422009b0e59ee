"""One way to drive a page in either real browser, for tests that must hold in both.

Playwright drives Chromium. It cannot drive Debian's Firefox, so Selenium and geckodriver do.
"""

import base64
import shutil
from contextlib import contextmanager

import pytest

from tests.support.browser import PATIENCE_MS, chromium, watched_page
from tests.support.commands import require

BROWSERS = ["chromium", "firefox"]
# WebDriver takes no paper size from the page, so None is that of a slide.
PAPER_CM = {"A4": (21.0, 29.7), "Letter": (21.59, 27.94), None: (33.87, 19.06)}
# What a reader can see now: on the screen, and neither hidden nor inside a closed fold.
SEEN = """selector => [...document.querySelectorAll(selector)].filter(node => {
  const box = node.getBoundingClientRect();
  return node.checkVisibility({visibilityProperty: true})
    && box.bottom > 0 && box.top < innerHeight && box.right > 0 && box.left < innerWidth;
}).map(node => node.textContent.trim())"""


class Tab:
    """`run(function, argument)` calls a JavaScript function in the page."""

    def value(self, expression):
        return self.run(f"() => {expression}")

    def seen(self, selector):
        return self.run(SEEN, selector)

    def style(self, selector, name):
        return self.run(f"each => getComputedStyle(document.querySelector(each)).{name}", selector)


class ChromiumTab(Tab):
    name = "chromium"

    def __init__(self, page, top):
        self.page, self.top = page, top
        self.run, self.type = page.evaluate, page.keyboard.type
        self.press, self.screenshot = page.keyboard.press, page.screenshot

    def open(self, address, size=(1280, 720)):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        self.page.goto(self.top + address)

    def until(self, expression):
        self.page.wait_for_function(f"() => {expression}", polling=50)  # outlasts a navigation

    def click(self, selector):
        self.page.locator(selector).first.click()

    def double_click(self, selector):
        self.page.locator(selector).first.dblclick(delay=100)

    def pdf(self, paper=None):
        return self.page.pdf(format=paper, prefer_css_page_size=not paper)


class FirefoxTab(Tab):
    name = "firefox"

    def __init__(self, driver, top):
        self.driver, self.top = driver, top

    def open(self, address, size=(1280, 720)):
        viewport = {"width": size[0], "height": size[1]}
        self.driver.browsing_context.set_viewport(self.driver.current_window_handle, viewport)
        self.driver.get(self.top + address)

    def run(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def until(self, expression):
        from selenium.common import WebDriverException
        from selenium.webdriver.support.wait import WebDriverWait

        wait = WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.05, [WebDriverException])
        wait.until(lambda _: self.value(expression), expression)

    def click(self, selector):
        self.run(
            "each => document.querySelector(each).scrollIntoView({block: 'nearest'})", selector
        )
        self.driver.find_element("css selector", selector).click()

    def double_click(self, selector):
        from selenium.webdriver import ActionChains

        target = self.driver.find_element("css selector", selector)
        ActionChains(self.driver).double_click(target).perform()

    def type(self, text):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver).send_keys(text).perform()

    def press(self, key):
        from selenium.webdriver import Keys

        self.type(getattr(Keys, key.upper().replace("ARROW", "ARROW_")))

    def screenshot(self):
        return self.driver.get_screenshot_as_png()

    def pdf(self, paper=None):
        from selenium.webdriver.common.print_page_options import PrintOptions

        options = PrintOptions()
        options.page_width, options.page_height = PAPER_CM[paper]
        options.margin_top = options.margin_bottom = options.margin_left = options.margin_right = 0
        return base64.b64decode(self.driver.print_page(options))


@contextmanager
def tab_in(browser, place):
    """A tab for the pages in a folder, or at a server's address on loopback.

    In Chromium, an error or an outside request fails. A server may refuse a request, or be down.
    """
    is_served = isinstance(place, str)
    top = f"{place if is_served else place.as_uri()}/"
    if browser == "chromium":
        with chromium() as opened, watched_page(opened, top, may_fail_to_load=is_served) as page:
            yield ChromiumTab(page, top)
        return
    require("firefox-esr", "geckodriver")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = shutil.which("firefox-esr"), True
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        driver.set_script_timeout(PATIENCE_MS / 1000)
        yield FirefoxTab(driver, top)
