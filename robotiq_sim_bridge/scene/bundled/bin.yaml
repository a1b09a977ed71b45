# A bin of 300 × 220 × 80 mm beside the gripper, with clutter in it.
objects:
  - name: bin
    fixed: true
    position: [0.45, -0.15, 0]
    parts:
      - {shape: box, size: [0.3, 0.22, 0.004], position: [0, 0, 0.002]}
      - {shape: box, size: [0.3, 0.004, 0.08], position: [0, 0.108, 0.04]}
      - {shape: box, size: [0.3, 0.004, 0.08], position: [0, -0.108, 0.04]}
      - {shape: box, size: [0.004, 0.22, 0.08], position: [0.148, 0, 0.04]}
      - {shape: box, size: [0.004, 0.22, 0.08], position: [-0.148, 0, 0.04]}
  - {name: block, shape: box, size: [0.04, 0.04, 0.04], position: [0.45, -0.15, 0.024]}
  - {name: brick, shape: box, size: [0.03, 0.08, 0.025], mass: 0.15, position: [0.54, -0.2, 0.0165], rpy: [0, 0, 0.5]}
  - {name: tile, shape: box, size: [0.05, 0.035, 0.012], position: [0.54, -0.2, 0.035], rpy: [0, 0, 0.2]}
  - {name: can, shape: cylinder, size: [0.045, 0.06], mass: 0.2, position: [0.35, -0.09, 0.034]}
  - {name: ball, shape: sphere, size: [0.04], position: [0.55, -0.085, 0.024]}
  - name: bracket
    mass: 0.12
    position: [0.36, -0.21, 0.004]
    rpy: [0, 0, -0.6]
    parts:
      - {shape: box, size: [0.06, 0.03, 0.008], position: [0, 0, 0.004]}
      - {shape: box, size: [0.008, 0.03, 0.037], position: [-0.026, 0, 0.0265]}
