"""The MuJoCo model that Newton built from a stage, and a cache that lets a warm start skip Newton."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import zipfile
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import mujoco
import numpy as np

_KEPT_MODELS = 200
_IMPORTER = ("importer.py", "pads.py")  # A change to these outdates every model.


@dataclass(frozen=True)
class CompiledModel:
    model: mujoco.MjModel
    bodies: dict[str, int]
    joints: dict[str, int]
    colliders: dict[str, int]
    """MuJoCo's id for each prim path."""


class ModelCache:
    """Only ever a short cut: a model that can't be read or written is built again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        importer = [Path(__file__).with_name(name).read_text() for name in _IMPORTER]
        self._builder = f"{version('newton')} {mujoco.__version__} {importer}"

    def read(self, fingerprint: str) -> CompiledModel | None:
        file = self._file(fingerprint)
        try:
            with zipfile.ZipFile(file) as archive:
                model = mujoco.MjModel.from_binary_path("model.mjb", {"model.mjb": archive.read("model.mjb")})
                compiled = CompiledModel(model, **json.loads(archive.read("ids.json")))
        except (OSError, zipfile.BadZipFile, KeyError, ValueError):
            return None
        with contextlib.suppress(OSError):
            file.touch()
        return compiled

    def write(self, fingerprint: str, compiled: CompiledModel) -> None:
        binary = np.empty(mujoco.mj_sizeModel(compiled.model), dtype=np.uint8)
        mujoco.mj_saveModel(compiled.model, None, binary)
        ids = {"bodies": compiled.bodies, "joints": compiled.joints, "colliders": compiled.colliders}
        file = self._file(fingerprint)
        unfinished = file.with_suffix(f".{os.getpid()}")
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with zipfile.ZipFile(unfinished, "w") as archive:
                archive.writestr("model.mjb", binary.tobytes())
                archive.writestr("ids.json", json.dumps(ids))
            unfinished.replace(file)
            for old in sorted(self._folder.iterdir(), key=os.path.getmtime)[:-_KEPT_MODELS]:
                old.unlink()

    def _file(self, fingerprint: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'{fingerprint} {self._builder}'.encode()).hexdigest()}.zip"
