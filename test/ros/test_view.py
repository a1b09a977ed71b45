"""`view` against a real bridge, in real Chromium."""

import io
import re
import shutil
import socket
import sys
from contextlib import contextmanager

import numpy as np
import psutil
import pytest
from action_msgs.msg import GoalStatus, GoalStatusArray
from bridge_client import GRIPPER, LATCHED, BridgeClient
from bridge_process import PATIENCE, BridgeProcess
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from simulation_interfaces.srv import DeleteEntity
from std_msgs.msg import Float64

# Square on to the fingers from a metre away. Drawing is done by the CPU here, so the picture is small.
CAMERA = "?initialCameraPosition=0.45,1.1333,0.03&initialCameraLookAt=0.45,0.1333,0.03&initialCameraFov=0.15"
VIEWPORT = {"width": 900, "height": 760}
METRES_A_PIXEL = 2 * np.tan(0.15 / 2) / VIEWPORT["height"]
PAD_THICKNESS = 0.0065


def view(domain, *words):
    return BridgeProcess(domain, command=[sys.executable, "-m", "robotiq_sim_bridge.view", *words])


@contextmanager
def opened(viewer):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed.")
    viewer.log.wait_for("in a browser")
    address = re.search(r"http://\S+", viewer.log.text)[0]
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        page, faults = browser.new_page(viewport=VIEWPORT), []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto(f"{address}/{CAMERA}&fixedDpr=0.4")
        yield page
        browser.close()
    assert not faults


def press(page, label, **sliders):
    for index, name in enumerate(("gap", "force", "speed")):
        if name in sliders:
            page.get_by_role("textbox").nth(index).fill(str(sliders[name]))
    button = page.get_by_role("button", name=label, exact=True)
    expect(button).to_be_enabled()
    button.dispatch_event("click")


def figure(page, label):
    return float(re.search(rf"{label} (-?[\d.]+)", page.get_by_text(re.compile(r"^Gap \d")).inner_text())[1])


def drawn_widths(page):
    """Across the middle of the picture, in metres: over both pads, and of the object between them."""
    picture = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), dtype=int)
    canvas = page.locator("canvas").first.bounding_box()
    row = picture[VIEWPORT["height"] // 2, : int(canvas["width"]) - 5]
    is_pad = (row[:, 2] - row[:, 0] > 40) & (row[:, 1] > row[:, 0]) & (row[:, 2] > row[:, 1])
    columns = np.flatnonzero(is_pad)
    if not len(columns):
        return (0.0, 0.0)
    between = row[columns[0] : columns[-1]][~is_pad[columns[0] : columns[-1]]]
    coloured = np.ptp(between, axis=1) > 40
    return ((np.ptp(columns) + 1) * METRES_A_PIXEL, coloured.sum() * METRES_A_PIXEL)


def wait_for_picture(bridge, page, gap, block):
    expected = pytest.approx((gap + 2 * PAD_THICKNESS, block), abs=0.002)
    bridge.wait_until(lambda: drawn_widths(page) == expected)


def plotted_now(page):
    """The plot's legend gives the values under the pointer."""
    plot = page.locator(".u-over").bounding_box()
    page.mouse.move(plot["x"] + plot["width"] - 2, plot["y"] + plot["height"] / 2)
    expect(page.locator(".u-value").last).to_have_text(re.compile(r"\d"))
    return tuple(map(float, page.locator(".u-value").all_inner_texts()[1:]))


def wait_for_goal(bridge, *statuses):
    def newest_has_it(message):
        return message.status_list and message.status_list[-1].status in statuses

    bridge.next(GoalStatusArray, f"{GRIPPER}/gripper_cmd/_action/status", newest_has_it, LATCHED)


@contextmanager
def bridge_in(domain, namespace, **arguments):
    with (
        BridgeProcess(domain, {"namespace": namespace, **arguments}) as process,
        BridgeClient(domain, process.wait_until_ready().log, namespace) as client,
    ):
        yield client


def test_the_page_draws_and_commands_each_bridge_that_comes_up(domain):
    with view(domain, "--port", "0", "--namespace", "/cell/") as viewer, opened(viewer) as page:
        expect(page.get_by_text("Waiting for a bridge in /cell")).to_be_visible()
        expect(page.get_by_role("button", name="Close", exact=True)).to_be_disabled()
        sockets = psutil.Process(viewer.process.pid).net_connections("tcp")
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}

        with bridge_in(domain, "cell") as bridge:
            expect(page.get_by_text("Connected. Objects in the scene: 1.")).to_be_visible()
            wait_for_picture(bridge, page, gap=0.085, block=0.04)
            press(page, "Close", force=90)
            expect(page.get_by_text("Stalled on an object.")).to_be_visible()
            wait_for_picture(bridge, page, gap=0.04, block=0.04)
            assert (figure(page, "left"), figure(page, "right")) == pytest.approx((90, 90), rel=0.05)
            assert plotted_now(page) == pytest.approx((90, 90), rel=0.05)
            bridge.succeed(DeleteEntity, "delete_entity", entity="block")
            press(page, "Go to gap", gap=25)
            wait_for_picture(bridge, page, gap=0.025, block=0.0)
        expect(page.get_by_text("Waiting for a bridge")).to_be_visible()

        with bridge_in(domain, "cell", gripper_action="parallel", position_unit="gap", scene="cup") as bridge:
            expect(page.get_by_text("Connected")).to_be_visible()
            wait_for_picture(bridge, page, gap=0.085, block=0.06)
            press(page, "Go to gap", gap=70)
            expect(page.get_by_text("Reached the gap.")).to_be_visible()
            assert bridge.next(Float64, f"{GRIPPER}/gap").data == pytest.approx(0.07, abs=0.0004)
            assert_slow_opening_can_be_stopped(bridge, page)

        viewer.press_ctrl_c()
        assert viewer.wait_for_exit() == 0
        assert "Traceback" not in viewer.log.text


def assert_slow_opening_can_be_stopped(bridge, page):
    bridge.pause()  # so that the browser's slowness does not matter
    press(page, "Open", speed=10)
    expect(page.get_by_text("Moving")).to_be_visible()
    wait_for_goal(bridge, GoalStatus.STATUS_EXECUTING)
    bridge.step(250)  # 0.5 s, and so 5 mm
    press(page, "Stop")
    wait_for_goal(bridge, GoalStatus.STATUS_CANCELING, GoalStatus.STATUS_CANCELED)
    bridge.play()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    assert bridge.next(Float64, f"{GRIPPER}/gap").data == pytest.approx(0.075, abs=0.001)


def test_a_port_that_is_taken_is_an_error(domain):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        view(domain, f"--port={taken.getsockname()[1]}") as viewer,
    ):
        assert viewer.wait_for_exit() == 1
    assert "Address already in use. Give another --port" in viewer.log.text
