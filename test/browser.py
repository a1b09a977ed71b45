"""The page of `view` in real Chromium, and what a user reads off it."""

import io
import re
import shutil
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from bridge_process import PATIENCE, START_PATIENCE, BridgeProcess
from PIL import Image
from playwright.sync_api import expect, sync_playwright

# Square on to the fingers from a metre away. Drawing is done by the CPU here, so the picture is small.
CAMERA = "?initialCameraPosition=0.45,1.1333,0.03&initialCameraLookAt=0.45,0.1333,0.03&initialCameraFov=0.3"
VIEWPORT = {"width": 900, "height": 900}
METRES_A_PIXEL = 2 * np.tan(0.3 / 2) / VIEWPORT["height"]
PAD_THICKNESS = 0.0065
# The robot's fine meshes take most of the time to draw, and no test measures them.
WITHOUT_FINE_MESHES = """
const gl = WebGL2RenderingContext.prototype, draw = gl.drawElements;
gl.drawElements = function (mode, corners, ...rest) {
    if (corners < 3000) draw.call(this, mode, corners, ...rest);
};
"""


def view(domain, *words):
    return BridgeProcess(domain, command=[sys.executable, "-m", "robotiq_sim_bridge", "view", *words])


@contextmanager
def opened(viewer):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed.")
    viewer.log.wait_for("in a browser", timeout=START_PATIENCE)
    address = re.search(r"http://127\S+", viewer.log.text)[0]
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        page, faults = browser.new_page(viewport=VIEWPORT), []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.add_init_script(WITHOUT_FINE_MESHES)
        page.goto(f"{address}/{CAMERA}&fixedDpr=0.4")
        yield page
        browser.close()
    assert not faults


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def type_in(box, text):
    """Key by key, as a person does."""
    box.focus()
    box.press("Control+A")
    box.press("Delete")
    box.press_sequentially(text, delay=60)
    expect(box).to_have_value(text)
    box.page.wait_for_timeout(120)  # viser sends at most one message in 50 ms, and drops all but the last.


def press(page, label):
    button = page.get_by_role("button", name=label, exact=True)
    expect(button).to_be_enabled()
    button.dispatch_event("click")


def figure(page, label):
    return float(re.search(rf"{label} (-?[\d.]+)", page.get_by_text(re.compile(r"^Gap \d")).inner_text())[1])


def plotted_now(page):
    """Where each line ends, read against the plot's own axis."""
    plot = page.get_by_role("img", name="forces over time")
    expect(plot).to_be_visible()
    lines, labels = plot.evaluate("""svg => [
        [...svg.querySelectorAll('polyline')].map(line => line.points[line.points.length - 1].y),
        [...svg.querySelectorAll('text')].map(text => [text.textContent, +text.getAttribute('y') - 3]),
    ]""")
    assert {"-10 s", "0 s"} <= dict(labels).keys()
    heights, newtons = zip(
        *sorted((y, float(text[:-2])) for text, y in labels if text.endswith(" N")), strict=True
    )
    return tuple(np.interp(lines, heights, newtons))


def picture(page):
    """The pixels of the 3D picture."""
    pixels = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)
    return pixels[:, : int(page.locator("canvas").first.bounding_box()["width"]) - 5]


def drawn_widths(pixels):
    """Across the middle of the picture, in metres: over both pads, and of the object between them."""
    row = pixels[VIEWPORT["height"] // 2]
    is_pad = (row[:, 2] - row[:, 0] > 40) & (row[:, 1] > row[:, 0]) & (row[:, 2] > row[:, 1])
    columns = np.flatnonzero(is_pad)
    if not len(columns):
        return (0.0, 0.0)
    between = row[columns[0] : columns[-1]][~is_pad[columns[0] : columns[-1]]]
    coloured = np.ptp(between, axis=1) > 40
    return ((np.ptp(columns) + 1) * METRES_A_PIXEL, coloured.sum() * METRES_A_PIXEL)


def rods_width(pixels):
    """Over the magenta of the contacts' rods, in metres."""
    red, green, blue = pixels.transpose(2, 0, 1)
    columns = np.flatnonzero(((red - green > 80) & (blue - green > 50)).any(axis=0))
    return np.ptp(columns) * METRES_A_PIXEL if len(columns) else 0.0


def wait_for_picture(page, gap, block):
    expected = pytest.approx((gap + 2 * PAD_THICKNESS, block), abs=0.002)
    wait_for(lambda: drawn_widths(picture(page)), expected)


def wait_for(measure, expected):
    deadline = time.monotonic() + PATIENCE
    while (measured := measure()) != expected:
        assert time.monotonic() < deadline, f"It is {measured}, not {expected}."
