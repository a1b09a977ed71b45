# A carton, gripped across its 60 mm side.
objects:
  - name: box
    shape: box
    size: [0.06, 0.1, 0.05]
    mass: 0.5
