"""Steps a MuJoCo model, with the corrections that its state needs and with no others, as they are slow."""

from __future__ import annotations

from collections.abc import Sequence

import mujoco
import numpy as np

from robotiq_sim_bridge.backends.newton import spin
from robotiq_sim_bridge.backends.newton.light_parts import Steadying
from robotiq_sim_bridge.backends.newton.pad_friction import Step, choose_step
from robotiq_sim_bridge.geometry.pose import Array

_CHECK_PERIOD = 10  # Steps between two choices of the corrections, as choosing is slow too.


class Stepper:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, objects: Sequence[int]) -> None:
        self._model, self._data, self._qvel = model, data, data.qvel
        euler = model.opt.integrator == mujoco.mjtIntegrator.mjINT_EULER
        wobbly = [body for body in objects if euler and spin.can_wobble(model, body)]
        self._wobbly = [spin.SpinningBody(model, data, body) for body in wobbly]
        self._spin_dofs = model.body_dofadr[wobbly, None] + np.arange(3, 6)
        self._steadying = Steadying(model, data, objects)
        self.reset()

    def reset(self) -> None:
        self._until_check = _CHECK_PERIOD
        self._pad_step: Step = mujoco.mj_step
        self._steadying.update()
        self.check_spins()

    def step(self, controls: Array, rows: Array) -> None:
        """Takes a step for each row, with that row written to `controls`."""
        model, data = self._model, self._data
        for controls[:] in rows:
            self._step(model, data)
            self._until_check -= 1
            if not self._until_check:
                self._until_check = _CHECK_PERIOD
                self._pad_step = choose_step(model, data)
                self._steadying.update()
                self.check_spins()

    def check_spins(self) -> None:
        """Also call it when an object has been given a speed."""
        spins = self._qvel.take(self._spin_dofs).tolist() if self._wobbly else ()
        self._spinning = [
            body
            for body, (x, y, z) in zip(self._wobbly, spins, strict=True)
            if spin.FAST**2 < x * x + y * y + z * z < mujoco.mjMAXVAL
        ]
        self._step = self._step_spinning if self._spinning else self._pad_step

    def _step_spinning(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        for body in self._spinning:
            body.before()
        self._pad_step(model, data)
        for body in self._spinning:
            body.after()
