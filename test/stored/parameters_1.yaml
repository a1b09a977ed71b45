# A parameter file as version 0.1.0 read it, with every parameter that it had.
/**/robotiq_sim_bridge:
  ros__parameters:
    backend: physx
    runtime: standalone
    isaac_python: ""
    headless: false
    linkage: compliant
    fingertip: tactile
    gripper_usd: ""
    scene: cup
    tuning: ""
    default_force: 60.0
    default_speed: 0.05
    position_unit: gap
    gripper_action: parallel
    arm_controller: joint_trajectory_controller
    real_time_factor: 0.0
    physics_rate: 1000.0
    publish_rate: 50.0
    publish_clock: false
    publish_tf: false
    use_sim_time: false
    namespace: left
    rviz: true
