# Every key of a robot file, version 1.
version: 1
arm: ur10e
base: {position: [-0.2, 0.1, 0.3], rpy: [0, 0, 0.4]}
start: {joints: [0, -1.57, 1.57, -1.57, -1.57, 0], gap: 0.05}
mount: {position: [0, 0, 0.048], rpy: [0, 0, 1.5708]}
attachments:
  - {name: camera, shape: box, size: [0.09, 0.025, 0.025], mass: 0.07, frame: tool0, position: [0, 0.06, 0.03]}
  - {name: force_sensor, shape: cylinder, size: [0.075, 0.037], mass: 0.3, position: [0, 0, 0.0185]}
  - {name: valve, shape: sphere, size: 0.04, mass: 0.2, frame: forearm_link, position: [-0.3, 0.07, 0.04]}
fingertips: {length: 0.06, width: 0.012, thickness: 0.005, mass: 0.03}
