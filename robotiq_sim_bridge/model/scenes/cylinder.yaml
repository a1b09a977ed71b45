# A 60 mm cylinder that floats deep in the fingers, where the compliant linkage wraps round it.
objects:
  - name: cylinder
    shape: cylinder
    size: [0.06, 0.1]
    mass: 0.2
    position: [0.45, 0.1333, 0.048]
    rpy: [1.5707963, 0, 0]
    gravity: false
