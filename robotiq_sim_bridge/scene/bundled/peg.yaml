# A peg of 20 mm between the fingers, and a hole of 22 mm that is 25 mm deep.
objects:
  - {name: peg, shape: cylinder, size: [0.02, 0.06]}
  - {name: hole, shape: cup, size: [0.05, 0.039, 0.014], position: [0.45, 0, 0.0195], fixed: true}
