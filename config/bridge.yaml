# The defaults. To change them, copy this file and launch with params_file:=COPY.
# docs/interface.md says what each one means.
/**/robotiq_sim_bridge:
  ros__parameters:
    backend: newton
    runtime: auto
    isaac_python: ""
    headless: true
    linkage: auto
    fingertip: standard
    gripper_usd: ""
    scene: cube
    tuning: ""
    default_force: 127.0
    default_speed: 0.15
    position_unit: joint
    gripper_action: command
    arm_controller: scaled_joint_trajectory_controller
    real_time_factor: 1.0
    physics_rate: 500.0
    publish_rate: 100.0
    publish_clock: true
    publish_tf: true
    use_sim_time: true
    namespace: ""
    rviz: false
