"""The arm's control: one servo, fed by a trajectory or by a stream of commands."""
