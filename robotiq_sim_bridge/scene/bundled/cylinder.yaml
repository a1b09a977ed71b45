# A 60 mm cylinder that floats deep in the fingers, where the compliant linkage wraps round it.
objects:
  - name: cylinder
    shape: cylinder
    size: [0.06, 0.1]
    mass: 0.2
    friction: 0.3  # The pads have to slide over it as they curl. At 0.8 they jam at half the angle.
    position: [0.45, 0.1333, 0.048]
    rpy: [1.5707963, 0, 0]
    gravity: false
