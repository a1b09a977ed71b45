# Every key of a scene, version 1. The heights are those that its release found, or asked for.
objects:
  - {name: block, shape: box, size: [0.04, 0.03, 0.02], mass: 0.2, friction: 0.5, rpy: [0.3, 0, 0.2]}
  - {name: mug, shape: cup, size: [0.07, 0.08, 0.003], position: [0.45, -0.1, 0.04]}
  - {name: ball, shape: sphere, size: [0.03], position: [0.45, -0.1, 0.018]}
  - {name: post, shape: cylinder, size: [0.03, 0.1], position: [0.6, -0.3, 0.05], fixed: true}
  - {name: drone, shape: box, size: [0.02, 0.02, 0.02], frame: grasp_frame, position: [0, -0.2, -0.1], gravity: false}
  - {name: roller, shape: mesh, file: scene_1_roller.obj, scale: 0.001, position: [0.3, -0.3, 0.022883], rpy: [1.2, 0.3, 0]}
