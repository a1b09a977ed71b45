"""Replays the commands that the DROID data set recorded for a real 2F-85."""

import csv
import itertools
from dataclasses import dataclass

import numpy as np

from robotiq_sim_bridge.control.gripper.goal import WriteRegisters

RATE = 15  # Hz of the recording
SPEED, FORCE = 146, 0  # rSP and rFR, as DROID's driver sends them


@dataclass
class Stroke:
    """From one standstill of the real gripper to the next. Positions are counts."""

    episode: str
    commands: np.ndarray
    real: np.ndarray
    times: np.ndarray = None
    simulated: np.ndarray = None
    """At `times`, which are the control ticks."""

    def sampled(self, delay):
        return np.interp(np.arange(len(self.real)) / RATE - delay, self.times, self.simulated)

    @property
    def moving(self):
        return np.abs(np.diff(self.real, prepend=self.real[0])) > 1


def read_strokes(file):
    """A standstill is three samples in a row that differ by one count at most."""
    with file.open() as lines:
        episodes = itertools.groupby(csv.DictReader(lines), lambda row: row["episode"])
        for episode, rows in episodes:
            commands, real = np.array([(int(row["rPR_derived"]), int(row["gPO_derived"])) for row in rows]).T
            (moving,) = np.nonzero(np.abs(np.diff(real)) > 1)
            for run in np.split(moving, np.nonzero(np.diff(moving) > 2)[0] + 1) if len(moving) else ():
                # It begins three samples early, so as to hold the command that started it.
                span = slice(max(run[0] - 3, 0), run[-1] + 2)
                yield Stroke(episode, commands[span], real[span])


def replay(trial, stroke):
    """The recording does not say what was held, so the fingers start where the real ones stood."""
    simulation = trial.simulation

    def write(position, speed):
        values = {"position": int(position), "speed": speed, "force": FORCE}
        simulation.gripper.command(WriteRegisters(0, values))

    write(stroke.real[0], 255)
    while not simulation.gripper.status().detection:
        simulation.step(simulation.steps_per_tick)
    start, samples = simulation.time, [(0.0, stroke.real[0])]
    # A command that pressed on an object at the standstill must not move the empty fingers.
    pressing = itertools.takewhile(
        lambda pair: pair[0] > pair[1], zip(stroke.commands[:3], stroke.real[:3], strict=True)
    )
    skipped = len(list(pressing)) if stroke.real[0] > 5 else 0
    for index, command in enumerate(stroke.commands):
        if index >= skipped:
            write(command, SPEED)
        while simulation.time - start < (index + 1) / RATE - 1e-9:
            simulation.step(1)
            samples.append((simulation.time - start, simulation.gripper.status().registers.position))
    stroke.times, stroke.simulated = np.array(samples).T


def rms(strokes, delay):
    errors = np.concatenate([(each.sampled(delay) - each.real)[each.moving] for each in strokes])
    return float(np.sqrt(np.mean(errors**2)))


def steady_speed(traces, direction):
    """Counts a second, over the steps that have a fast step the same way on either side."""
    steps = []
    for trace in traces:
        change = np.diff(trace) * direction
        fast = change > 8
        steps += change[1:-1][fast[:-2] & fast[1:-1] & fast[2:]].tolist()
    return RATE * float(np.mean(steps))


def plot(strokes, delay, file):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4.6), layout="constrained")
    long = [each for each in strokes if np.ptp(each.real) > 20]
    for axes, half in zip(figure.subplots(2), (long[: len(long) // 2], long[len(long) // 2 :]), strict=True):
        start = 0.0
        for each in half:
            times = start + np.arange(len(each.real)) / RATE
            axes.step(times, each.commands, where="post", color="0.75", linewidth=1, label="commanded")
            axes.plot(times, each.real, "o", color="black", markersize=2.5, label="real gripper")
            axes.plot(times, each.sampled(delay), color="tab:red", label=f"simulated, {delay:g} s later")
            start = times[-1] + 0.3
        axes.set(ylabel="position (counts)")
        axes.spines[["top", "right"]].set_visible(False)
    axes.set(xlabel="time (s), with the standstills cut out")
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles[:3], labels[:3], loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(file, dpi=90)
