"""Steps a MuJoCo model, with the corrections that its state needs and with no others, as they are slow."""

from __future__ import annotations

from collections.abc import Sequence

import mujoco
import numpy as np

from robotiq_sim_bridge.backends.divergence import diverged
from robotiq_sim_bridge.backends.newton import spin
from robotiq_sim_bridge.backends.newton.compiled_model import CompiledModel
from robotiq_sim_bridge.backends.newton.pad_friction import Step, choose_step
from robotiq_sim_bridge.geometry.pose import Array

_CHECK_PERIOD = 10  # Steps between two choices of the corrections, as choosing is slow too.
_BAD_POSITION, _BAD_ACCELERATION = (
    int(mujoco.mjtWarning.mjWARN_BADQPOS),
    int(mujoco.mjtWarning.mjWARN_BADQACC),
)


class Stepper:
    def __init__(self, compiled: CompiledModel, data: mujoco.MjData, objects: Sequence[int]) -> None:
        model = compiled.model
        self._compiled, self._model, self._data, self._qvel = compiled, model, data, data.qvel
        self._warnings = data.warning.number[_BAD_POSITION : _BAD_ACCELERATION + 1].data
        euler = model.opt.integrator == mujoco.mjtIntegrator.mjINT_EULER
        wobbly = [body for body in objects if euler and spin.can_wobble(model, body)]
        self._wobbly = [spin.SpinningBody(model, data, body) for body in wobbly]
        self._spin_dofs = model.body_dofadr[wobbly, None] + np.arange(3, 6)
        self.reset()

    def reset(self) -> None:
        self._until_check = _CHECK_PERIOD
        self._pad_step: Step = mujoco.mj_step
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
                self.check_spins()
        if any(self._warnings):
            raise diverged(self._culprit())

    def check_spins(self) -> None:
        """Also call it when an object has been given a speed."""
        spins = self._qvel.take(self._spin_dofs).tolist() if self._wobbly else ()
        self._spinning = [
            body
            for body, (x, y, z) in zip(self._wobbly, spins, strict=True)
            if x * x + y * y + z * z > spin.FAST**2
        ]
        self._step = self._step_spinning if self._spinning else self._pad_step

    def _step_spinning(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        for body in self._spinning:
            body.before()
        self._pad_step(model, data)
        for body in self._spinning:
            body.after()

    def _culprit(self) -> str:
        """The joint or the object whose motion first passed MuJoCo's limit. It has reset the state since."""
        model, kind = self._model, _BAD_POSITION + [bool(count) for count in self._warnings].index(True)
        starts = model.jnt_qposadr if kind == _BAD_POSITION else model.jnt_dofadr
        joint = np.searchsorted(starts, self._data.warning[kind].lastinfo, side="right") - 1
        joints, bodies = (
            {index: path for path, index in ids.items()}
            for ids in (self._compiled.joints, self._compiled.bodies)
        )
        return joints.get(int(joint)) or bodies[model.jnt_bodyid[joint]]
