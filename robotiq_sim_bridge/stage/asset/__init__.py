"""A user's own 2F-85 asset.

`source`, `mechanism` and `parts` describe an asset as it is. The other modules put it on the arm.
"""
