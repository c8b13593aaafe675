"""Playwright cannot drive a stock Firefox, so these go through Mozilla's own driver."""

import shutil

import pytest

mozilla = pytest.importorskip("marionette_driver")
ENTER = "\ue007"

OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "toolkit.telemetry.enabled": False,
}


@pytest.fixture(scope="module")
def firefox(free_port, tmp_path_factory):
    if not (binary := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on the PATH")
    log = str(tmp_path_factory.mktemp("firefox") / "gecko.log")
    driver = mozilla.marionette.Marionette(bin=binary, port=free_port(), headless=True, prefs=OFFLINE, gecko_log=log)
    driver.start_session()
    yield driver
    driver.quit()
    driver.cleanup()


def in_box(firefox, selector):
    def find(_):
        return firefox.find_element("css selector", "moeqa-box").shadow_root.find_element("css selector", selector)

    return mozilla.Wait(firefox, 30, ignored_exceptions=(mozilla.errors.NoSuchElementException,)).until(find)


def test_the_widget_under_a_strict_policy(firefox, storefront):
    firefox.navigate(storefront.url)
    in_box(firefox, "nav button").click()
    assert in_box(firefox, "mark").text
    assert in_box(firefox, "form button").value_of_css_property("font-weight") == "600"
    in_box(firefox, "input").send_keys("Does it come with a charger?" + ENTER)
    in_box(firefox, "footer button").click()
    assert in_box(firefox, "footer [aria-pressed=true]").text == "Helpful"
    assert in_box(firefox, "h3").text == "No"


def test_the_page(firefox, server):
    firefox.navigate(server)
    firefox.find_element("id", "paste").click()
    firefox.find_element("id", "reviews").send_keys("4 out of 5 stars Wet\nVerified Purchase\nThe lid leaks badly.")
    in_box(firefox, "input").send_keys("Does the lid leak?" + ENTER)
    assert (in_box(firefox, "h3").text, in_box(firefox, "[role=img]").text) == ("Yes", "★★★★☆")
