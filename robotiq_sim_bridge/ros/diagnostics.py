"""/diagnostics: what is running, and whether the machine keeps up."""

from __future__ import annotations

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from robotiq_sim_bridge.session.messages import Pulse
from robotiq_sim_bridge.stage.options import SimulationOptions

_KEEPING_UP = 0.95


class DiagnosticsPublisher:
    def __init__(self, node: Node, options: SimulationOptions, target: float) -> None:
        self._publisher = node.create_publisher(DiagnosticArray, "diagnostics", 10)
        self._name = f"{node.get_fully_qualified_name().lstrip('/')}: simulation"
        self._options, self._target = options, target

    def publish(self, stamp: Time, pulse: Pulse) -> None:
        options, reached = self._options, pulse.real_time_factor
        values = {
            "backend": options.backend,
            "runtime": options.runtime,
            "linkage": "compliant" if options.compliant else "parallel",
            "state": pulse.state.value,
            "real_time_factor": f"{reached or 0:.3f}",
            "target_real_time_factor": f"{self._target:g}",
            "dropped_states": str(pulse.dropped),
        }
        level, text = DiagnosticStatus.OK, pulse.state.value.capitalize()
        if reached is not None and reached < _KEEPING_UP * self._target:
            level = DiagnosticStatus.WARN
            text = f"This machine can't keep up: a real-time factor of {reached:.2f}, not {self._target:g}"
        self._send(stamp, level, text, values)

    def publish_failure(self, stamp: Time, cause: str) -> None:
        self._send(stamp, DiagnosticStatus.ERROR, cause, {})

    def _send(self, stamp: Time, level: bytes, text: str, values: dict[str, str]) -> None:
        status = DiagnosticStatus(level=level, name=self._name, message=text, hardware_id="simulated 2F-85")
        status.values = [KeyValue(key=key, value=value) for key, value in values.items()]
        message = DiagnosticArray(status=[status])
        message.header.stamp = stamp
        self._publisher.publish(message)
