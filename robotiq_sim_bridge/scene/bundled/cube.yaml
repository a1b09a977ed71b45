# A 40 mm block that stands between the fingers.
objects:
  - name: block
    shape: box
    size: [0.04, 0.04, 0.04]
    mass: 0.1
    friction: 0.8
