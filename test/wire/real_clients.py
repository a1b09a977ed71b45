"""Runs other people's clients in their own environment: one Python expression in, its value out."""

import json
import sys
import time


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def robotiq(**connection):
    from pyrobotiqgripper import RobotiqGripper

    return RobotiqGripper(**connection)


def airo(port):
    from airo_robots.grippers import Robotiq2F85

    return Robotiq2F85("127.0.0.1", port)


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        print(json.dumps(eval(line, globals()), default=repr), file=answers, flush=True)
