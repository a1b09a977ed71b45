"""Steps Newton's solver from captured graphs, and waits for the device only once for a run of steps.

Isaac Sim's own step only logs an exception, and has no place for the pads' corrections. Each change of
maxForce through its views also refreshes the whole model, which takes longer than the step.
"""

from __future__ import annotations

import gc
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import mujoco_warp
import newton
import numpy as np
import warp as wp
from numpy.typing import NDArray

from robotiq_sim_bridge.backends.isaac.newton import force_kernels
from robotiq_sim_bridge.backends.isaac.newton.built import Built
from robotiq_sim_bridge.backends.isaac.newton.lookup import Lookup
from robotiq_sim_bridge.backends.isaac.newton.pads import PadContacts
from robotiq_sim_bridge.geometry.pose import Array


class Stepper:
    def __init__(self, built: Built, at: Lookup, time_step: float) -> None:
        """A command is a target for each of `at.actuators`, and then the knuckle's maxForce."""
        self._built, self._time_step = built, time_step
        self._pads = pads = PadContacts(built)
        self._actuators, self._knuckle = wp.array(at.actuators, dtype=int), at.knuckle
        self._spinning = wp.array(at.euler_objects, dtype=int)
        self._command = wp.zeros(len(at.actuators) + 1, dtype=float)
        self._queue = self._on_host(self._command)
        state, data = built.state, built.solver.mjw_data
        self._pipeline = newton.CollisionPipeline(
            built.model, rigid_contact_max=data.naconmax, broad_phase="explicit"
        )
        self._contacts = self._pipeline.contacts()
        sources = {
            **{name: getattr(state, name) for name in ("joint_q", "joint_qd", "body_q", "body_qd")},
            **{name: getattr(data, name) for name in ("qfrc_actuator", "cfrc_ext", "cfrc_int")},
            **{name: getattr(data, name) for name in ("subtree_com", "nefc", "nacon")},
            **{name: getattr(data.contact, name) for name in ("geom", "pos", "frame", "dim", "efc_address")},
            "efc_force": data.efc.force,
            "found": self._contacts.rigid_contact_count,
            "sliding": pads.sliding,
        }
        self._copies = [(self._on_host(source), source) for source in sources.values()]
        self.seen = SimpleNamespace(
            **{name: copy.numpy() for name, (copy, _) in zip(sources, self._copies, strict=True)}
        )
        """The arrays above on the host, as of the last `step` or `forward`."""
        self._discarded = built.model.state()
        # A first run outside a graph compiles the kernels and lets Newton allocate what it needs.
        self._simulate(self._discarded, sliding=True)
        self._fetch()
        gc.collect()  # So that no earlier model frees its memory in the middle of a capture.
        self._forward = _captured(lambda: self._simulate(self._discarded, sliding=False))
        self.plain_step = _captured(lambda: self._simulate(state, sliding=False))
        self._sliding_step = _captured(lambda: self._simulate(state, sliding=True))
        self._fetching = _captured(self._fetch)

    def step(self, commands: Array) -> None:
        """Takes a step for each row."""
        self._run(self._sliding_step if self.seen.sliding[0] else self.plain_step, commands)

    def forward(self, command: Array) -> None:
        """Brings poses and loads up to date with joints that have been set. No time passes."""
        state = self._built.state
        newton.eval_fk(self._built.model, state.joint_q, state.joint_qd, state)
        self._run(self._forward, command[None])

    def _run(self, graph: wp.Graph, commands: Array) -> None:
        if self._queue.size < commands.size:
            self._queue = self._on_host(wp.empty(commands.size, dtype=float))
        queue: NDArray[np.float32] = self._queue.numpy()
        queue[: commands.size] = commands.ravel()
        size = self._command.size
        for start in range(0, commands.size, size):
            wp.copy(self._command, self._queue, src_offset=start, count=size)
            wp.capture_launch(graph)
        wp.capture_launch(self._fetching)
        wp.synchronize_device()

    def _simulate(self, result: newton.State, sliding: bool) -> None:
        _, _, solver, state, control = self._built

        def before_solving(model: Any, data: Any) -> None:
            inputs = [self._command, self._actuators, self._knuckle]
            wp.launch(force_kernels.set_drives, 1, inputs, [data.ctrl, model.jnt_actfrcrange])
            if self._spinning.size:
                inputs = [self._spinning, model.body_dofadr, model.body_inertia, model.body_iquat]
                inputs += [data.qvel, model.opt.timestep]
                wp.launch(force_kernels.conserve_spin, self._spinning.size, inputs, [data.qfrc_bias])
            self._pads.adjust(sliding)

        solver.mjw_model.callback.control = before_solving
        self._pipeline.collide(state, self._contacts)
        self._pads.draw_in(self._contacts)
        solver.step(state, result, control, self._contacts, self._time_step)

    def _fetch(self) -> None:
        solver = self._built.solver
        mujoco_warp.rne_postconstraint(solver.mjw_model, solver.mjw_data)
        for copy, source in self._copies:
            wp.copy(copy, source)

    @staticmethod
    def _on_host(array: wp.array) -> wp.array:
        """Pinned memory is copied to and from a GPU without waiting for it."""
        return wp.zeros_like(array, device="cpu", pinned=array.device.is_cuda)


def _captured(work: Callable[[], None]) -> wp.Graph:
    with wp.ScopedCapture() as capture:
        work()
    return capture.graph
