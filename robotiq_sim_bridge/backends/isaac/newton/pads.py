"""Gives the pads' contacts in MuJoCo Warp the dampings that the stage asks for, and Coulomb's law."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import mujoco
import mujoco_warp
import numpy as np
import warp as wp
from pxr import Usd

from robotiq_sim_bridge.backends.isaac.newton import kernels

_DAMPINGS = ("robotiq_sim:normalDampingScale", "robotiq_sim:frictionDamping")


class PadContacts:
    def __init__(self, stage: Usd.Stage, solver: Any, colliders: Mapping[str, int], robot_root: int) -> None:
        """`colliders` has MuJoCo's id for each prim path, and `robot_root` is the id of the robot's base."""
        model, self._model, self._data = solver.mj_model, solver.mjw_model, solver.mjw_data
        damping = np.zeros((model.ngeom, 2))
        for path, geom in colliders.items():
            if (prim := stage.GetPrimAtPath(path)) and prim.HasAttribute(_DAMPINGS[0]):
                damping[geom] = [prim.GetAttribute(name).Get() for name in _DAMPINGS]
        on_robot = model.body_rootid[model.geom_bodyid] == robot_root
        self._graspable = wp.array(~on_robot & (model.geom_type != mujoco.mjtGeom.mjGEOM_PLANE), dtype=bool)
        self._damping = wp.array(damping, dtype=wp.vec2)
        self._reference = wp.zeros(self._data.naconmax, dtype=wp.vec2)
        self._achieved = wp.zeros(self._data.njmax, dtype=float)
        self.sliding = wp.zeros(1, dtype=int)
        """Whether a pad slid on an object in the last step."""

    def adjust(self, sliding: bool) -> None:
        """Call between making the constraints and solving them. `sliding` costs a second solve."""
        model, data = self._model, self._data
        if model.opt.cone != mujoco_warp.ConeType.ELLIPTIC:  # A pyramid's rows mix the normal with friction.
            return
        contact = data.contact
        self.sliding.zero_()
        inputs = [data.nacon, contact.geom, contact.dim, contact.efc_address, contact.solref, contact.solimp]
        inputs += [data.efc.vel, self._damping, self._graspable]
        wp.launch(
            kernels.damp_contacts, data.naconmax, inputs, [data.efc.aref, self._reference, self.sliding]
        )
        if sliding:
            # The slip that is left is an outcome of the solve. Guess that friction takes none, then refine.
            self._achieved.zero_()
            self._remove_dilation()
            mujoco_warp.fwd_actuation(model, data)
            mujoco_warp.fwd_acceleration(model, data, factorize=True)
            mujoco_warp.solve(model, data)
            self._find_accelerations()
            self._remove_dilation()

    def _remove_dilation(self) -> None:
        data, contact = self._data, self._data.contact
        inputs = [self._reference, contact.dim, contact.efc_address, contact.friction, self._achieved]
        wp.launch(kernels.remove_dilation, data.naconmax, inputs, [data.efc.aref])

    def _find_accelerations(self) -> None:
        data, efc = self._data, self._data.efc
        if self._model.is_sparse:
            kernel, layout = kernels.sparse_row_accelerations, [efc.J_rowadr, efc.J_rownnz, efc.J_colind]
        else:
            kernel, layout = kernels.dense_row_accelerations, []
        wp.launch(kernel, data.njmax, [data.nefc, efc.J, *layout, data.qacc], [self._achieved])
