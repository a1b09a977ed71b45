# The gripper's rated payload, at the friction that Robotiq rates it for. It needs 82 N not to slip.
objects:
  - name: payload
    shape: box
    size: [0.06, 0.2, 0.05]
    mass: 5.0
    friction: 0.3
