# A light cup with a wall of 1 mm.
objects:
  - name: cup
    shape: cup
    size: [0.06, 0.055, 0.001]
    mass: 0.03
