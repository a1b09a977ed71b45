# A steel plate of 2 mm that stands on its edge.
objects:
  - name: plate
    shape: box
    size: [0.002, 0.06, 0.04]
    mass: 0.038
