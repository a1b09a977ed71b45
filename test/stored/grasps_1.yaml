format: isaac_grasp
format_version: 1.0
object_frame: /bar
gripper_frame: /robotiq_85_base_link
grasps:
  "middle":
    confidence: 0.9982381587345486
    position: [0.1, 0.0, -0.143]
    orientation:
      w: 1.0
      xyz: [0.0, 0.0, 0.0]
    cspace_position: {finger_joint: 0.4512277259569674}
    pregrasp_cspace_position: {finger_joint: 0.0}
    verdict: held
  "narrow":
    confidence: 0.9981887940480366
    position: [0.11, 0.0, -0.143]
    orientation:
      w: 1.0
      xyz: [0.0, 0.0, 0.0]
    cspace_position: {finger_joint: 0.4512384091719484}
    pregrasp_cspace_position: {finger_joint: 0.2}
    verdict: held
  "end":
    confidence: 0.0
    position: [0.19, 0.0, -0.143]
    orientation:
      w: 1.0
      xyz: [0.0, 0.0, 0.0]
    cspace_position: {finger_joint: 0.45122764407547794}
    pregrasp_cspace_position: {finger_joint: 0.0}
    verdict: dropped
  "beside":
    confidence: 0.0
    position: [0.1, 0.03, -0.143]
    orientation:
      w: 1.0
      xyz: [0.0, 0.0, 0.0]
    cspace_position: {finger_joint: 0.0}
    pregrasp_cspace_position: {finger_joint: 0.0}
    verdict: collides
