"""The gap and the pads' forces, as figures and as a live plot."""

from __future__ import annotations

from collections import deque

import numpy as np
from geometry_msgs.msg import WrenchStamped
from std_msgs.msg import Float64
from viser import GuiApi
from viser.uplot import Series

from robotiq_sim_bridge.robot.gripper import SIDES

WINDOW = 10.0  # s
_MAX_SAMPLES = 5000
_SERIES: tuple[Series, ...] = (
    {"label": "Time (s)"},
    {"label": "Left (N)", "stroke": "#1f77b4", "width": 2},
    {"label": "Right (N)", "stroke": "#ff7f0e", "width": 2, "dash": (6, 6)},  # In a pinch it covers the left.
)


class Readings:
    def __init__(self, gui: GuiApi) -> None:
        self._gap = 0.0
        self._forces: dict[str, deque[tuple[float, float]]] = {
            side: deque(maxlen=_MAX_SAMPLES) for side in SIDES
        }
        self._figures = gui.add_markdown("")
        self._plot = gui.add_uplot(
            (np.array([-WINDOW, 0.0]), np.zeros(2), np.zeros(2)),
            _SERIES,
            scales={"x": {"time": False, "range": (-WINDOW, 0.0)}, "y": {"range": (0.0, 250.0)}},
            aspect=1.4,
            padding=(14, 14, 0, 0),
        )

    def clear(self) -> None:
        for samples in self._forces.values():
            samples.clear()

    def note_gap(self, message: Float64) -> None:
        self._gap = message.data

    def note_wrench(self, side: str, message: WrenchStamped) -> None:
        samples, now = self._forces[side], message.header.stamp.sec + message.header.stamp.nanosec * 1e-9
        if samples and now < samples[-1][0]:  # A reset has rewound the clock.
            samples.clear()
        samples.append((now, message.wrench.force.z))
        while samples[0][0] < now - WINDOW:
            samples.popleft()

    def redraw(self) -> None:
        if not all(self._forces.values()):
            return
        left, right = (np.array(samples) for samples in self._forces.values())
        times = left[:, 0]
        self._plot.data = (times - times[-1], left[:, 1], np.interp(times, right[:, 0], right[:, 1]))
        gap, on_left, on_right = (_tenths(value) for value in (self._gap * 1000, left[-1, 1], right[-1, 1]))
        self._figures.content = f"Gap **{gap} mm**, left **{on_left} N**, right **{on_right} N**"


def _tenths(value: float) -> str:
    return f"{round(value, 1) + 0.0:.1f}"  # Adding zero turns -0.0 into 0.0.
