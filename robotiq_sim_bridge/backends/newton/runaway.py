"""Finds the cause when MuJoCo's state runs away, in the moment before MuJoCo resets it and goes on."""

from __future__ import annotations

from weakref import WeakSet

import mujoco
import numpy as np

from robotiq_sim_bridge.backends.newton.compiled_model import CompiledModel


class RunawayWatch:
    def __init__(self, compiled: CompiledModel, data: mujoco.MjData) -> None:
        self._compiled, self._data = compiled, data
        self.culprit = ""
        """The path of the joint or the object, once the state has run away."""
        _WATCHES.add(self)

    def check(self) -> None:
        compiled, data, model = self._compiled, self._data, self._compiled.model
        # Contacts pass a runaway on, so the acceleration without them comes before that with them.
        for values in (data.qpos, data.qvel, data.qacc_smooth, data.qacc):
            sizes = np.nan_to_num(abs(values), nan=np.inf)
            if sizes.max() > mujoco.mjMAXVAL and not self.culprit:
                starts = model.jnt_qposadr if len(values) == model.nq else model.jnt_dofadr
                joint = np.searchsorted(starts, sizes.argmax(), side="right") - 1
                free = model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_FREE
                ids, index = (compiled.bodies, model.jnt_bodyid[joint]) if free else (compiled.joints, joint)
                self.culprit = next((path for path, each in ids.items() if each == index), "the robot")


_WATCHES: WeakSet[RunawayWatch] = WeakSet()


def on_warning(text: str) -> None:
    """Replaces MuJoCo's handler, which leaves a log file in the user's folder. A process has only one."""
    print(f"MuJoCo: {text}", flush=True)
    for watch in list(_WATCHES):
        watch.check()
