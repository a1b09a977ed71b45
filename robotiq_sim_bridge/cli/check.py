"""`check`: measures the simulated gripper against the datasheet and Coulomb's law."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from robotiq_sim_bridge.cli.output_file import check_writable
from robotiq_sim_bridge.cli.simulation_flags import Job, add_simulation_flags, run_in_engine, serve_job
from robotiq_sim_bridge.errors import BridgeError, suggest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--full", action="store_true", help="sweep densely, which takes several times as long"
    )
    parser.add_argument("--only", metavar="GROUP,...", help="measure only these groups, such as pinch,slip")
    parser.add_argument("--report", type=Path, metavar="FILE", help="also write one HTML page with plots")
    parser.add_argument("--json", action="store_true", help="print every sample as JSON")
    parser.add_argument(
        "--scene",
        default="cube",
        help="the scene whose objects --tuning names. The experiments bring their own, untuned.",
    )
    add_simulation_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.report:
        _check_report(arguments.report)
    return run_in_engine(__name__, arguments)


def _check_report(path: Path) -> None:
    check_writable(path, "--report")
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
        raise BridgeError(f"--report would replace {path}, which is no .html file. Give another name.")


def _check(job: Job) -> int:
    from robotiq_sim_bridge.evaluation import table
    from robotiq_sim_bridge.evaluation.checks import CHECKS, measure
    from robotiq_sim_bridge.evaluation.rows import FULL, QUICK, Row
    from robotiq_sim_bridge.evaluation.trial import Trial
    from robotiq_sim_bridge.scene.file import read_scene
    from robotiq_sim_bridge.simulation.simulation import Simulation
    from robotiq_sim_bridge.tuning.file import without_objects

    options, arguments = job.options, job.arguments
    groups = [name.strip() for name in arguments.only.split(",")] if arguments.only else list(CHECKS)
    for group in groups:
        if group not in CHECKS:
            raise BridgeError(f"--only: unknown group '{group}'. {suggest(group, CHECKS)}")

    print("Loading the robot. The first time, Newton compiles its kernels for a minute or two.")
    simulation = Simulation(options, read_scene(arguments.scene, options.robot))
    job.cleanup.callback(simulation.close)
    simulation.tuning = without_objects(simulation.tuning)
    simulation.replace_scene(())
    options = simulation.options
    if groups == ["encompassing"] and not options.compliant:
        raise BridgeError("The parallel linkage does not encompass. Add --linkage compliant.")
    rows: list[Row] = []
    for number, group in enumerate(groups, 1):
        print(f"[{number}/{len(groups)}] {group} ...", flush=True)
        rows += measure(group, Trial(simulation), FULL if arguments.full else QUICK)

    print(table.as_json(options, rows) if arguments.json else table.as_text(options, rows), file=job.output)
    if arguments.report:
        from robotiq_sim_bridge.evaluation.report import as_html

        try:
            Path(arguments.report).write_text(as_html(options, rows), encoding="utf-8")
        except OSError as error:
            raise BridgeError(f"Can't write the report to {arguments.report}: {error.strerror}.") from error
        print(f"Wrote {arguments.report}")
    return 0 if all(row.passed for row in rows) else 1


if __name__ == "__main__":
    sys.exit(serve_job(_check))
