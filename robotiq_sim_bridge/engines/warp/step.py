"""One step of Newton's MuJoCo Warp solver with our corrections, for any number of worlds.

It only launches kernels, so it can be captured in a graph.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import mujoco
import mujoco_warp
import newton
import numpy as np
import warp as wp
from mujoco_warp._src.types import vec5

from robotiq_sim_bridge.engines import sweep
from robotiq_sim_bridge.engines.corrections import REFINEMENTS
from robotiq_sim_bridge.engines.newton.compiled_model import CompiledModel
from robotiq_sim_bridge.engines.newton.contact_layer import LIGHT
from robotiq_sim_bridge.engines.newton.surfaces import read_surfaces
from robotiq_sim_bridge.engines.tumbling import Tumble
from robotiq_sim_bridge.engines.warp import contacts, free_bodies
from robotiq_sim_bridge.engines.warp.solver_host import BuiltSolver


def gathered(kind: Any, sources: tuple[Any, ...], **own: Any) -> Any:
    """A Warp struct with these fields, and each other one from the first of `sources` that has its name."""
    made = kind()
    for name in kind.vars:
        setattr(
            made,
            name,
            own[name]
            if name in own
            else next(getattr(each, name) for each in sources if hasattr(each, name)),
        )
    return made


class WarpStep:
    def __init__(
        self,
        built: BuiltSolver,
        compiled: CompiledModel,
        time_step: float,
        drive: Callable[[], None],
        *,
        refined: bool = False,
    ) -> None:
        """`drive` launches what sets the actuators, inside the step.

        A `refined` step corrects sliding as a single cell does. For that it solves four times.
        """
        self._built, self._dt, self._drive = built, time_step, drive
        solver, host = built.solver, compiled.model
        self._model, self._data = model, data = solver.mjw_model, solver.mjw_data
        self._pipeline = newton.CollisionPipeline(
            built.model, rigid_contact_max=data.naconmax, broad_phase="explicit"
        )
        self.found = self._pipeline.contacts()
        self.contacts = gathered(
            contacts.Contacts,
            (data.contact, data, model),
            surfaces=read_surfaces(built.stage, compiled.colliders, host.ngeom),
            patches=wp.zeros((data.nworld, host.ngeom, host.ngeom), dtype=vec5),
            levers=wp.zeros(data.naconmax, dtype=wp.vec2),
            dilation=wp.zeros(data.naconmax, dtype=wp.vec2),
            unsettled=wp.zeros((REFINEMENTS + 1, data.nworld), dtype=wp.bool),
            elliptic=bool(host.opt.cone == mujoco.mjtCone.mjCONE_ELLIPTIC),
        )
        self._rows = gathered(contacts.Rows, (data.efc, data), sparse=bool(model.is_sparse))
        joints = np.flatnonzero(host.jnt_type == mujoco.mjtJoint.mjJNT_FREE)
        free, coordinates = host.jnt_bodyid[joints], np.full(host.nbody, -1)
        coordinates[free] = host.jnt_qposadr[joints]
        self._bodies = gathered(
            free_bodies.Bodies,
            (data, model),
            free=wp.array(free, dtype=int),
            coordinates=wp.array(coordinates, dtype=int),
            shapes=sweep.shapes_at_rest(host),
            vertices=wp.array(host.mesh_vert, dtype=wp.vec3),
            share=wp.ones((data.nworld, host.nbody), dtype=float),
            tumbles=wp.zeros((data.nworld, len(free)), dtype=Tumble),
        )
        self._refined = refined and self.contacts.elliptic
        self._each_free = (data.nworld, len(free))
        self._euler = host.opt.integrator == mujoco.mjtIntegrator.mjINT_EULER
        shapes = solver.mjc_geom_to_newton_shape.numpy()[:, np.isin(host.geom_bodyid, free)]
        self._loose_shapes = wp.array(shapes[shapes >= 0], dtype=int)
        # MuJoCo softens a contact by each body's inverse mass. That figure is capped here; the mass stays.
        softness, masses = model.body_invweight0.numpy(), model.body_mass.numpy()
        softness[:, free] *= np.minimum(masses[:, free, None] / LIGHT, 1.0)
        model.body_invweight0.assign(softness)

    def take(self, state: newton.State, result: newton.State) -> None:
        _, model, solver, _, control = self._built
        # The solver has no other place for work between its contacts and its constraints.
        solver._mujoco_warp_step, self._model.callback.control = self._solve, self._before_solving
        if self._model.opt.run_collision_detection:
            self._model.callback.contactfilter = self._set_materials
            solver.step(state, result, control, None, self._dt)
            return
        inputs = [self._loose_shapes, model.shape_body, model.shape_collision_radius, state.body_qd, self._dt]
        wp.launch(free_bodies.look_ahead, self._loose_shapes.size, inputs, [model.shape_gap])
        self._pipeline.collide(state, self.found)
        solver.step(state, result, control, self.found, self._dt)

    def _solve(self) -> None:
        room = self._data.naconmax
        if not self._model.opt.run_collision_detection:
            self._set_materials()
        if self._refined:
            self._step_refined()
        else:
            mujoco_warp.step(self._model, self._data)
        wp.launch(free_bodies.finish_tumble, self._each_free, [self._bodies, self._dt])
        wp.launch(contacts.finish, room, [self.contacts, self._rows])
        wp.launch(free_bodies.find_impacts, room, [self._bodies, self.contacts, self._dt])
        wp.launch(free_bodies.hold_back, self._each_free, [self._bodies, self._dt])

    def _step_refined(self) -> None:
        model, data = self._model, self._data
        self.contacts.unsettled.zero_()
        mujoco_warp.forward(model, data)
        for solve in range(1, REFINEMENTS + 1):
            wp.copy(data.qacc_warmstart, data.qacc)
            for kernel in (contacts.estimate_dilation, contacts.update_dilation):
                wp.launch(kernel, data.naconmax, [self.contacts, self._rows, solve])
            mujoco_warp.solve(model, data)
        (mujoco_warp.euler if self._euler else mujoco_warp.implicit)(model, data)

    def _set_materials(self, *_: object) -> None:
        for kernel in (contacts.set_materials, contacts.even_out_grips):
            wp.launch(kernel, self._data.naconmax, [self.contacts])

    def _before_solving(self, *_: object) -> None:
        self._drive()
        if self._euler:
            wp.launch(free_bodies.correct_gyroscopic_torque, self._each_free, [self._bodies, self._dt])
        if self.contacts.elliptic:  # A pyramid's rows mix the normal with friction.
            wp.launch(
                contacts.correct_rows,
                self._data.naconmax,
                [self.contacts, self._rows, self._dt, self._refined],
            )
