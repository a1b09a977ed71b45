"""Brings a scene into the engine."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from robotiq_sim_bridge.backends.protocol import Engine
from robotiq_sim_bridge.scene.scene import Scene
from robotiq_sim_bridge.stage.options import SimulationOptions
from robotiq_sim_bridge.stage.rig import CellStage
from robotiq_sim_bridge.tuning.file import Tuning

if TYPE_CHECKING:
    from robotiq_sim_bridge.stage.cell_stage import RobotLayers


class Loader:
    def __init__(self, engine: Engine, options: SimulationOptions) -> None:
        self._engine, self._options = engine, options
        self._folder = Path(tempfile.mkdtemp(prefix="robotiq_sim_stage_"))
        self._robot: RobotLayers | None = None

    def load(self, scene: Scene, tuning: Tuning) -> CellStage:
        """Replaces what the engine had. The caller then sets the joints, the objects and the drives."""
        # Isaac Sim has to be running before pxr is imported.
        from robotiq_sim_bridge.stage.cell_stage import author_robot, write_stage

        self._robot = self._robot or author_robot(self._options, self._folder)
        folder = Path(tempfile.mkdtemp(prefix="cell_", dir=self._folder))
        stage = write_stage(self._options, scene, folder, tuning, self._robot)
        self._engine.load(stage)
        for earlier in set(self._folder.glob("cell_*")) - {folder}:
            shutil.rmtree(earlier)
        return stage

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
