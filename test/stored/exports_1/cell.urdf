<?xml version="1.0"?>
<robot name="ur5e_robotiq_2f_85">
  <link name="world" />
  <link name="base_link" />
  <link name="base" />
  <link name="base_link_inertia">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0" />
      <mass value="4" />
      <inertia ixx="0.004433333" ixy="0" ixz="0" iyy="0.004433333" iyz="0" izz="0.0072" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 3.14159265359" />
      <geometry>
        <mesh filename="meshes/base.obj" scale="1 1 1" />
      </geometry>
    </visual>
    <collision name="base_foot">
      <origin xyz="0 0 0.0505" rpy="0 0 0" />
      <geometry>
        <cylinder radius="0.0755" length="0.097" />
      </geometry>
    </collision>
  </link>
  <link name="shoulder_link">
    <inertial>
      <origin xyz="0 -0.00193 -0.02561" rpy="0 0 0" />
      <mass value="3.761" />
      <inertia ixx="0.0102675" ixy="0" ixz="0" iyy="0.0102675" iyz="0" izz="0.00666" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 3.14159265359" />
      <geometry>
        <mesh filename="meshes/shoulder.obj" scale="1 1 1" />
      </geometry>
    </visual>
    <collision name="shoulder_housing">
      <origin xyz="0 0 0" rpy="0 0 0" />
      <geometry>
        <cylinder radius="0.06" length="0.02" />
      </geometry>
    </collision>
    <collision name="shoulder_housing_top">
      <origin xyz="0 0 0.01" rpy="0 0 0" />
      <geometry>
        <sphere radius="0.06" />
      </geometry>
    </collision>
    <collision name="shoulder_housing_bottom">
      <origin xyz="0 0 -0.01" rpy="0 0 0" />
      <geometry>
        <sphere radius="0.06" />
      </geometry>
    </collision>
  </link>
  <link name="upper_arm_link">
    <inertial>
      <origin xyz="-0.2125 0 0.11336" rpy="0 1.57079629257 0" />
      <mass value="8.058" />
      <inertia ixx="0.1338858" ixy="0" ixz="0" iyy="0.1338858" iyz="0" izz="0.0151074" />
    </inertial>
    <visual>
      <origin xyz="0 0 0.138" rpy="1.57079632679 0 -1.57079632679" />
      <geometry>
        <mesh filename="meshes/upperarm.obj" scale="1 1 1" />
      </geometry>
    </visual>
    <collision name="upper_arm_tube">
      <origin xyz="-0.2125 0 0.138" rpy="0 1.57079632679 0" />
      <geometry>
        <cylinder radius="0.056" length="0.425" />
      </geometry>
    </collision>
    <collision name="upper_arm_tube_top">
      <origin xyz="0 0 0.138" rpy="0 1.57079632679 0" />
      <geometry>
        <sphere radius="0.056" />
      </geometry>
    </collision>
    <collision name="upper_arm_tube_bottom">
      <origin xyz="-0.425 0 0.138" rpy="0 1.57079632679 0" />
      <geometry>
        <sphere radius="0.056" />
      </geometry>
    </collision>
  </link>
  <link name="forearm_link">
    <inertial>
      <origin xyz="-0.2422 0 0.0265" rpy="0 1.57079629257 0" />
      <mass value="2.846" />
      <inertia ixx="0.0312094" ixy="0" ixz="0" iyy="0.0312094" iyz="0" izz="0.004095" />
    </inertial>
    <visual>
      <origin xyz="0 0 0.007" rpy="1.57079632679 0 -1.57079632679" />
      <geometry>
        <mesh filename="meshes/forearm.obj" scale="1 1 1" />
      </geometry>
    </visual>
    <collision name="forearm_tube">
      <origin xyz="-0.1961 0 0.007" rpy="0 1.57079632679 0" />
      <geometry>
        <cylinder radius="0.042" length="0.3922" />
      </geometry>
    </collision>
    <collision name="forearm_tube_top">
      <origin xyz="0 0 0.007" rpy="0 1.57079632679 0" />
      <geometry>
        <sphere radius="0.042" />
      </geometry>
    </collision>
    <collision name="forearm_tube_bottom">
      <origin xyz="-0.3922 0 0.007" rpy="0 1.57079632679 0" />
      <geometry>
        <sphere radius="0.042" />
      </geometry>
    </collision>
  </link>
  <link name="wrist_1_link">
    <inertial>
      <origin xyz="0 -0.01634 -0.0018" rpy="0 0 0" />
      <mass value="1.37" />
      <inertia ixx="0.0025599" ixy="0" ixz="0" iyy="0.0025599" iyz="0" izz="0.0021942" />
    </inertial>
    <visual>
      <origin xyz="0 0 -0.127" rpy="1.57079632679 0 0" />
      <geometry>
        <mesh filename="meshes/wrist1.obj" scale="1 1 1" />
      </geometry>
    </visual>
    <collision name="wrist_1_housing">
      <origin xyz="0 0 0" rpy="1.57079632679 0 0" />
      <geometry>
        <cylinder radius="0.039" length="0.034" />
      </geometry>
    </collision>
    <collision name="wrist_1_housing_top">
      <origin xyz="0 -0.017 0" rpy="1.57079632679 0 0" />
      <geometry>
        <sphere radius="0.039" />
      </geometry>
    </collision>
    <collision name="wrist_1_housing_bottom">
      <origin xyz="0 0.017 0" rpy="1.57079632679 0 0" />
      <geometry>
        <sphere radius="0.039" />
      </geometry>
    </collision>
  </link>
  <link name="wrist_2_link">
    <inertial>
      <origin xyz="0 0.01634 -0.0018" rpy="0 0 0" />
      <mass value="1.3" />
      <inertia ixx="0.0025599" ixy="0" ixz="0" iyy="0.0025599" iyz="0" izz="0.0021942" />
    </inertial>
    <visual>
      <origin xyz="0 0 -0.0997" rpy="0 0 0" />
      <geometry>
        <mesh filename="meshes/wrist2.obj" scale="1 1 1" />
      </geometry>
    </visual>
    <collision name="wrist_2_housing">
      <origin xyz="0 0 0" rpy="1.57079632679 0 0" />
      <geometry>
        <cylinder radius="0.039" length="0.034" />
      </geometry>
    </collision>
    <collision name="wrist_2_housing_top">
      <origin xyz="0 -0.017 0" rpy="1.57079632679 0 0" />
      <geometry>
        <sphere radius="0.039" />
      </geometry>
    </collision>
    <collision name="wrist_2_housing_bottom">
      <origin xyz="0 0.017 0" rpy="1.57079632679 0 0" />
      <geometry>
        <sphere radius="0.039" />
      </geometry>
    </collision>
  </link>
  <link name="wrist_3_link">
    <inertial>
      <origin xyz="0 0 -0.001159" rpy="0 0 0" />
      <mass value="0.365" />
      <inertia ixx="9.89041e-05" ixy="0" ixz="0" iyy="9.89041e-05" iyz="0" izz="0.0001321172" />
    </inertial>
    <visual>
      <origin xyz="0 0 -0.0989" rpy="1.57079632679 0 0" />
      <geometry>
        <mesh filename="meshes/wrist3.obj" scale="1 1 1" />
      </geometry>
    </visual>
    <collision name="wrist_3_housing">
      <origin xyz="0 0 -0.022" rpy="0 0 0" />
      <geometry>
        <cylinder radius="0.0375" length="0.042" />
      </geometry>
    </collision>
  </link>
  <link name="flange" />
  <link name="tool0" />
  <link name="robotiq_85_base_link">
    <inertial>
      <origin xyz="0 0 0.0315" rpy="0 0 0" />
      <mass value="0.777" />
      <inertia ixx="0.0006373828" ixy="0" ixz="0" iyy="0.0006373828" iyz="0" izz="0.0005463281" />
    </inertial>
    <visual>
      <origin xyz="0 0 -0.004" rpy="0 0 0" />
      <geometry>
        <mesh filename="meshes/robotiq_gripper_coupling.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_base_link_0">
        <color rgba="0.13 0.13 0.14 1" />
      </material>
    </visual>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_base_link.obj" scale="1 1 1" />
      </geometry>
      <material name="robotiq_85_base_link_1">
        <color rgba="0.13 0.13 0.14 1" />
      </material>
    </visual>
    <collision name="gripper_housing">
      <origin xyz="0 0 0.0125" rpy="0 0 0" />
      <geometry>
        <cylinder radius="0.0375" length="0.047" />
      </geometry>
    </collision>
    <collision name="gripper_palm">
      <origin xyz="0 0 0.063" rpy="0 0 0" />
      <geometry>
        <box size="0.04 0.022 0.054" />
      </geometry>
    </collision>
  </link>
  <link name="grasp_frame" />
  <link name="robotiq_85_left_knuckle_link">
    <inertial>
      <origin xyz="0.015765 0 -0.00188" rpy="3.14159265359 1.4521053402 3.14159265359" />
      <mass value="0.02" />
      <inertia ixx="2.640464e-06" ixy="0" ixz="0" iyy="1.920464e-06" iyz="0" izz="1.2e-06" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 -1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_outer_knuckle.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_left_knuckle_link_0">
        <color rgba="0.72 0.75 0.8 1" />
      </material>
    </visual>
    <collision name="left_knuckle_bar">
      <origin xyz="0.015765 0 -0.00188" rpy="3.14159265359 1.45210533418 3.14159265359" />
      <geometry>
        <box size="0.012 0.024 0.0317534013926" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_left_finger_link">
    <inertial>
      <origin xyz="0.002815 0 0.023595" rpy="0 0.11874367252 0" />
      <mass value="0.0392" />
      <inertia ixx="9.75947e-06" ixy="0" ixz="0" iyy="7.848471e-06" iyz="0" izz="2.8518e-06" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 -1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_outer_finger.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_left_finger_link_0">
        <color rgba="0.13 0.13 0.14 1" />
      </material>
    </visual>
    <collision name="left_finger_bar">
      <origin xyz="0.002815 0 0.023595" rpy="0 0.118743674087 0" />
      <geometry>
        <box size="0.012 0.027 0.0475246567584" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_left_finger_tip_link">
    <inertial>
      <origin xyz="-0.00895 0 0.00326" rpy="0 -1.22148719363 0" />
      <mass value="0.0133" />
      <inertia ixx="6.516118e-07" ixy="0" ixz="0" iyy="5.618368e-07" iyz="0" izz="4.08975e-07" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 -1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_inner_finger.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_left_finger_tip_link_0">
        <color rgba="0.13 0.13 0.14 1" />
      </material>
    </visual>
    <collision name="left_finger_tip_bar">
      <origin xyz="-0.00895 0 0.00326" rpy="0 -1.22148715841 0" />
      <geometry>
        <box size="0.012 0.015 0.0190504698105" />
      </geometry>
    </collision>
    <collision name="left_finger_tip_shank">
      <origin xyz="-0.0179 0 0.01137" rpy="0 0 0" />
      <geometry>
        <box size="0.012 0.015 0.0097" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_left_inner_knuckle_link">
    <inertial>
      <origin xyz="0.01858 0 0.021715" rpy="0 0.707753388906 0" />
      <mass value="0.0273" />
      <inertia ixx="1.089277e-05" ixy="0" ixz="0" iyy="7.760094e-06" iyz="0" izz="3.787875e-06" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 -1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_inner_knuckle.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_left_inner_knuckle_link_0">
        <color rgba="0.13 0.13 0.14 1" />
      </material>
    </visual>
    <collision name="left_inner_knuckle_bar">
      <origin xyz="0.01858 0 0.021715" rpy="0 0.707753357383 0" />
      <geometry>
        <box size="0.012 0.039 0.057157943455" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_left_pad">
    <inertial>
      <origin xyz="0 0 -0.00325" rpy="0 0 0" />
      <mass value="0.026" />
      <inertia ixx="1.140208e-06" ixy="0" ixz="0" iyy="3.138417e-06" iyz="0" izz="4.095541e-06" />
    </inertial>
    <visual>
      <origin xyz="0 0 -0.00325" rpy="0 0 0" />
      <geometry>
        <box size="0.0375 0.022 0.0065" />
      </geometry>
      <material name="robotiq_85_left_pad_0">
        <color rgba="0.25 0.45 0.75 1" />
      </material>
    </visual>
    <collision name="left_pad_face">
      <origin xyz="0 0 -0.00325" rpy="0 0 0" />
      <geometry>
        <box size="0.0375 0.022 0.0065" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_right_knuckle_link">
    <inertial>
      <origin xyz="-0.015765 0 -0.00188" rpy="3.14159265359 -1.4521053402 3.14159265359" />
      <mass value="0.02" />
      <inertia ixx="2.640464e-06" ixy="0" ixz="0" iyy="1.920464e-06" iyz="0" izz="1.2e-06" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_outer_knuckle.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_right_knuckle_link_0">
        <color rgba="0.72 0.75 0.8 1" />
      </material>
    </visual>
    <collision name="right_knuckle_bar">
      <origin xyz="-0.015765 0 -0.00188" rpy="3.14159265359 -1.45210533418 3.14159265359" />
      <geometry>
        <box size="0.012 0.024 0.0317534013926" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_right_finger_link">
    <inertial>
      <origin xyz="-0.002815 0 0.023595" rpy="0 -0.11874367252 0" />
      <mass value="0.0392" />
      <inertia ixx="9.75947e-06" ixy="0" ixz="0" iyy="7.848471e-06" iyz="0" izz="2.8518e-06" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_outer_finger.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_right_finger_link_0">
        <color rgba="0.13 0.13 0.14 1" />
      </material>
    </visual>
    <collision name="right_finger_bar">
      <origin xyz="-0.002815 0 0.023595" rpy="0 -0.118743674087 0" />
      <geometry>
        <box size="0.012 0.027 0.0475246567584" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_right_finger_tip_link">
    <inertial>
      <origin xyz="0.00895 0 0.00326" rpy="0 1.22148719363 0" />
      <mass value="0.0133" />
      <inertia ixx="6.516118e-07" ixy="0" ixz="0" iyy="5.618368e-07" iyz="0" izz="4.08975e-07" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_inner_finger.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_right_finger_tip_link_0">
        <color rgba="0.13 0.13 0.14 1" />
      </material>
    </visual>
    <collision name="right_finger_tip_bar">
      <origin xyz="0.00895 0 0.00326" rpy="0 1.22148715841 0" />
      <geometry>
        <box size="0.012 0.015 0.0190504698105" />
      </geometry>
    </collision>
    <collision name="right_finger_tip_shank">
      <origin xyz="0.0179 0 0.01137" rpy="0 0 0" />
      <geometry>
        <box size="0.012 0.015 0.0097" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_right_inner_knuckle_link">
    <inertial>
      <origin xyz="-0.01858 0 0.021715" rpy="0 -0.707753388906 0" />
      <mass value="0.0273" />
      <inertia ixx="1.089277e-05" ixy="0" ixz="0" iyy="7.760094e-06" iyz="0" izz="3.787875e-06" />
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 1.57079632679" />
      <geometry>
        <mesh filename="meshes/robotiq_arg2f_85_inner_knuckle.obj" scale="0.001 0.001 0.001" />
      </geometry>
      <material name="robotiq_85_right_inner_knuckle_link_0">
        <color rgba="0.13 0.13 0.14 1" />
      </material>
    </visual>
    <collision name="right_inner_knuckle_bar">
      <origin xyz="-0.01858 0 0.021715" rpy="0 -0.707753357383 0" />
      <geometry>
        <box size="0.012 0.039 0.057157943455" />
      </geometry>
    </collision>
  </link>
  <link name="robotiq_85_right_pad">
    <inertial>
      <origin xyz="0 0 -0.00325" rpy="0 0 0" />
      <mass value="0.026" />
      <inertia ixx="1.140208e-06" ixy="0" ixz="0" iyy="3.138417e-06" iyz="0" izz="4.095541e-06" />
    </inertial>
    <visual>
      <origin xyz="0 0 -0.00325" rpy="0 0 0" />
      <geometry>
        <box size="0.0375 0.022 0.0065" />
      </geometry>
      <material name="robotiq_85_right_pad_0">
        <color rgba="0.25 0.45 0.75 1" />
      </material>
    </visual>
    <collision name="right_pad_face">
      <origin xyz="0 0 -0.00325" rpy="0 0 0" />
      <geometry>
        <box size="0.0375 0.022 0.0065" />
      </geometry>
    </collision>
  </link>
  <link name="block">
    <inertial>
      <origin xyz="0 0 0" rpy="0 0 0" />
      <mass value="0.1" />
      <inertia ixx="2.666667e-05" ixy="0" ixz="0" iyy="2.666667e-05" iyz="0" izz="2.666667e-05" />
    </inertial>
    <collision name="box">
      <origin xyz="0 0 0" rpy="0 0 0" />
      <geometry>
        <box size="0.04 0.04 0.04" />
      </geometry>
      </collision>
    <visual>
      <origin xyz="0 0 0" rpy="0 0 0" />
      <geometry>
        <box size="0.04 0.04 0.04" />
      </geometry>
      <material name="block colour">
        <color rgba="0.9 0.72 0.2 1" />
      </material>
    </visual>
  </link>
  <link name="table">
    <collision name="table">
      <origin xyz="0 0 -0.01" rpy="0 0 0" />
      <geometry>
        <box size="2.4 2.4 0.02" />
      </geometry>
      </collision>
    <visual>
      <origin xyz="0 0 -0.01" rpy="0 0 0" />
      <geometry>
        <box size="2.4 2.4 0.02" />
      </geometry>
      <material name="table colour">
        <color rgba="0.8 0.78 0.74 1" />
      </material>
    </visual>
  </link>
  <joint name="base_joint" type="fixed">
    <parent link="world" />
    <child link="base_link" />
    <origin xyz="0 0 0" rpy="0 0 0" />
  </joint>
  <joint name="base_link-base_fixed_joint" type="fixed">
    <parent link="base_link" />
    <child link="base" />
    <origin xyz="0 0 0" rpy="0 0 3.14159265359" />
  </joint>
  <joint name="base_link-base_link_inertia" type="fixed">
    <parent link="base_link" />
    <child link="base_link_inertia" />
    <origin xyz="0 0 0" rpy="0 0 3.14159265359" />
  </joint>
  <joint name="shoulder_pan_joint" type="revolute">
    <parent link="base_link_inertia" />
    <child link="shoulder_link" />
    <origin xyz="0 0 0.1625" rpy="0 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-6.283185307179586" upper="6.283185307179586" effort="150" velocity="3.141592653589793" />
  </joint>
  <joint name="shoulder_lift_joint" type="revolute">
    <parent link="shoulder_link" />
    <child link="upper_arm_link" />
    <origin xyz="0 0 0" rpy="1.57079632679 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-6.283185307179586" upper="6.283185307179586" effort="150" velocity="3.141592653589793" />
  </joint>
  <joint name="elbow_joint" type="revolute">
    <parent link="upper_arm_link" />
    <child link="forearm_link" />
    <origin xyz="-0.425 0 0" rpy="0 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-3.141592653589793" upper="3.141592653589793" effort="150" velocity="3.141592653589793" />
  </joint>
  <joint name="wrist_1_joint" type="revolute">
    <parent link="forearm_link" />
    <child link="wrist_1_link" />
    <origin xyz="-0.3922 0 0.1333" rpy="0 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-6.283185307179586" upper="6.283185307179586" effort="28" velocity="3.141592653589793" />
  </joint>
  <joint name="wrist_2_joint" type="revolute">
    <parent link="wrist_1_link" />
    <child link="wrist_2_link" />
    <origin xyz="0 -0.0997 0" rpy="1.57079632679 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-6.283185307179586" upper="6.283185307179586" effort="28" velocity="3.141592653589793" />
  </joint>
  <joint name="wrist_3_joint" type="revolute">
    <parent link="wrist_2_link" />
    <child link="wrist_3_link" />
    <origin xyz="0 0.0996 0" rpy="-1.57079632679 0 0" />
    <axis xyz="0 0 1" />
    <limit lower="-6.283185307179586" upper="6.283185307179586" effort="28" velocity="3.141592653589793" />
  </joint>
  <joint name="wrist_3-flange" type="fixed">
    <parent link="wrist_3_link" />
    <child link="flange" />
    <origin xyz="0 0 0" rpy="0 -1.57079632679 -1.57079632679" />
  </joint>
  <joint name="flange-tool0" type="fixed">
    <parent link="flange" />
    <child link="tool0" />
    <origin xyz="0 0 0" rpy="1.57079632679 0 1.57079632679" />
  </joint>
  <joint name="robotiq_85_base_joint" type="fixed">
    <parent link="tool0" />
    <child link="robotiq_85_base_link" />
    <origin xyz="0 0 0.011" rpy="0 0 0" />
  </joint>
  <joint name="grasp_frame_joint" type="fixed">
    <parent link="robotiq_85_base_link" />
    <child link="grasp_frame" />
    <origin xyz="0 0 0.144864563907" rpy="0 0 0" />
  </joint>
  <joint name="robotiq_85_left_knuckle_joint" type="revolute">
    <parent link="robotiq_85_base_link" />
    <child link="robotiq_85_left_knuckle_link" />
    <origin xyz="0.0306 0 0.05466" rpy="0 0 0" />
    <axis xyz="0 -1 0" />
    <limit lower="0.0" upper="0.8" effort="50" velocity="2.0" />
  </joint>
  <joint name="robotiq_85_left_finger_joint" type="fixed">
    <parent link="robotiq_85_left_knuckle_link" />
    <child link="robotiq_85_left_finger_link" />
    <origin xyz="0.03153 0 -0.00376" rpy="0 0 0" />
  </joint>
  <joint name="robotiq_85_left_finger_tip_joint" type="revolute">
    <parent link="robotiq_85_left_finger_link" />
    <child link="robotiq_85_left_finger_tip_link" />
    <origin xyz="0.00563 0 0.04719" rpy="0 0 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.9" upper="1.8" effort="50" velocity="2.0" />
    <mimic joint="robotiq_85_left_knuckle_joint" multiplier="-1" offset="0" />
  </joint>
  <joint name="robotiq_85_left_inner_knuckle_joint" type="revolute">
    <parent link="robotiq_85_base_link" />
    <child link="robotiq_85_left_inner_knuckle_link" />
    <origin xyz="0.0127 0 0.06118" rpy="0 0 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.9" upper="0.9" effort="50" velocity="2.0" />
    <mimic joint="robotiq_85_left_knuckle_joint" multiplier="1" offset="0" />
  </joint>
  <joint name="robotiq_85_left_pad_joint" type="fixed">
    <parent link="robotiq_85_left_finger_tip_link" />
    <child link="robotiq_85_left_pad" />
    <origin xyz="-0.02526 0 0.03496" rpy="0 -1.57079632679 0" />
  </joint>
  <joint name="robotiq_85_right_knuckle_joint" type="revolute">
    <parent link="robotiq_85_base_link" />
    <child link="robotiq_85_right_knuckle_link" />
    <origin xyz="-0.0306 0 0.05466" rpy="0 0 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.8" upper="0.0" effort="50" velocity="2.0" />
    <mimic joint="robotiq_85_left_knuckle_joint" multiplier="-1" offset="0" />
  </joint>
  <joint name="robotiq_85_right_finger_joint" type="fixed">
    <parent link="robotiq_85_right_knuckle_link" />
    <child link="robotiq_85_right_finger_link" />
    <origin xyz="-0.03153 0 -0.00376" rpy="0 0 0" />
  </joint>
  <joint name="robotiq_85_right_finger_tip_joint" type="revolute">
    <parent link="robotiq_85_right_finger_link" />
    <child link="robotiq_85_right_finger_tip_link" />
    <origin xyz="-0.00563 0 0.04719" rpy="0 0 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-1.8" upper="0.9" effort="50" velocity="2.0" />
    <mimic joint="robotiq_85_left_knuckle_joint" multiplier="1" offset="0" />
  </joint>
  <joint name="robotiq_85_right_inner_knuckle_joint" type="revolute">
    <parent link="robotiq_85_base_link" />
    <child link="robotiq_85_right_inner_knuckle_link" />
    <origin xyz="-0.0127 0 0.06118" rpy="0 0 0" />
    <axis xyz="0 -1 0" />
    <limit lower="-0.9" upper="0.9" effort="50" velocity="2.0" />
    <mimic joint="robotiq_85_left_knuckle_joint" multiplier="-1" offset="0" />
  </joint>
  <joint name="robotiq_85_right_pad_joint" type="fixed">
    <parent link="robotiq_85_right_finger_tip_link" />
    <child link="robotiq_85_right_pad" />
    <origin xyz="0.02526 0 0.03496" rpy="0 -1.57079632679 3.14159265359" />
  </joint>
  <joint name="world_to_block" type="floating">
    <parent link="world" />
    <child link="block" />
    <origin xyz="0.45 0.1333 0.02" rpy="0 0 0" />
  </joint>
  <joint name="world_to_table" type="fixed">
    <parent link="world" />
    <child link="table" />
    <origin xyz="0 0 0" rpy="0 0 0" />
  </joint>
</robot>
