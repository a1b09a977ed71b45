"""The requests that wait for steps to be taken, or for a goal to end."""

from __future__ import annotations

import math


class Waits:
    def __init__(self) -> None:
        self.pending: dict[int, tuple[int, int]] = {}
        """By id: the count of steps at which it may end, and the request that has to be answered first."""
        self.steps_left = math.inf
        """Until the next of them may end."""
        self.may_be_over = False
        self._steps = 0  # A reset does not rewind this.
        self._unanswered: set[int] = set()

    def add(self, wait: int, steps: int, goal: int = 0) -> None:
        self.pending[wait] = (self._steps + steps, goal)
        self.may_be_over = True

    def remove(self, wait: int) -> bool:
        """Whether it was waiting."""
        return self.pending.pop(wait, None) is not None

    def asked(self, request: int) -> None:
        if request:
            self._unanswered.add(request)

    def answered(self, request: int) -> None:
        self._unanswered.discard(request)
        self.may_be_over = True

    def count(self, steps: int) -> None:
        self._steps += steps
        self.steps_left -= steps
        if self.steps_left <= 0:
            self.may_be_over = True

    def take_finished(self) -> list[int]:
        finished = [
            wait
            for wait, (end, goal) in self.pending.items()
            if end <= self._steps and goal not in self._unanswered
        ]
        for wait in finished:
            del self.pending[wait]
        ahead = (end - self._steps for end, _ in self.pending.values() if end > self._steps)
        self.steps_left, self.may_be_over = min(ahead, default=math.inf), False
        return finished
