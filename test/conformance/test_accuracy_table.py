"""The sweep of `check`, on every backend and linkage."""

import pytest

from robotiq_sim_bridge.evaluation.checks import CHECKS
from robotiq_sim_bridge.evaluation.rows import QUICK


@pytest.mark.parametrize("group", CHECKS)
def test_every_row_is_within_its_bound(trial, group):
    if group == "encompassing" and not trial.simulation.options.compliant:
        pytest.skip("the parallel linkage does not encompass")
    rows = list(CHECKS[group](trial, QUICK))
    assert rows
    assert not [f"{row.name}: {row.worst}, bound {row.bound} {row.unit}" for row in rows if not row.passed]
