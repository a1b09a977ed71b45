"""A user's own 2F-85 asset.

`source`, `mechanism` and `parts` describe an asset as it is. `variants`, `tree`, `overrides`, `mount` and
`tuning` put it on the arm, in layers of ours.
"""
