<mujoco model="ur5e_robotiq_2f_85">
  <compiler angle="radian" autolimits="false" inertiafromgeom="false" />
  <option timestep="0.002" gravity="0 0 -9.8100004196167" impratio="50" density="0" viscosity="0" wind="0 0 0" magnetic="0 -0.5 0" tolerance="9.99999993922529e-09" ls_tolerance="0.009999999776482582" noslip_tolerance="9.999999974752427e-07" ccd_tolerance="9.999999974752427e-07" sleep_tolerance="0.0010000000474974513" iterations="100" ls_iterations="50" noslip_iterations="0" ccd_iterations="35" integrator="Euler" cone="elliptic" jacobian="auto" solver="Newton">
    <flag filterparent="disable" />
  </option>
  <asset>
    <mesh name="base_0" file="meshes/base_0.obj" inertia="shell" />
    <mesh name="base_1" file="meshes/base_1.obj" inertia="shell" />
    <mesh name="shoulder_0" file="meshes/shoulder_0.obj" inertia="shell" />
    <mesh name="shoulder_1" file="meshes/shoulder_1.obj" inertia="shell" />
    <mesh name="shoulder_2" file="meshes/shoulder_2.obj" inertia="shell" />
    <mesh name="upperarm_0" file="meshes/upperarm_0.obj" inertia="shell" />
    <mesh name="upperarm_1" file="meshes/upperarm_1.obj" inertia="shell" />
    <mesh name="upperarm_2" file="meshes/upperarm_2.obj" inertia="shell" />
    <mesh name="upperarm_3" file="meshes/upperarm_3.obj" inertia="shell" />
    <mesh name="forearm_0" file="meshes/forearm_0.obj" inertia="shell" />
    <mesh name="forearm_1" file="meshes/forearm_1.obj" inertia="shell" />
    <mesh name="forearm_2" file="meshes/forearm_2.obj" inertia="shell" />
    <mesh name="forearm_3" file="meshes/forearm_3.obj" inertia="shell" />
    <mesh name="wrist1_0" file="meshes/wrist1_0.obj" inertia="shell" />
    <mesh name="wrist1_1" file="meshes/wrist1_1.obj" inertia="shell" />
    <mesh name="wrist1_2" file="meshes/wrist1_2.obj" inertia="shell" />
    <mesh name="wrist2_0" file="meshes/wrist2_0.obj" inertia="shell" />
    <mesh name="wrist2_1" file="meshes/wrist2_1.obj" inertia="shell" />
    <mesh name="wrist2_2" file="meshes/wrist2_2.obj" inertia="shell" />
    <mesh name="wrist3_0" file="meshes/wrist3_0.obj" inertia="shell" />
    <mesh name="robotiq_gripper_coupling_0" file="meshes/robotiq_gripper_coupling_0.obj" inertia="shell" />
    <mesh name="robotiq_arg2f_85_base_link_0" file="meshes/robotiq_arg2f_85_base_link_0.obj" inertia="shell" />
    <mesh name="robotiq_arg2f_85_outer_knuckle_0" file="meshes/robotiq_arg2f_85_outer_knuckle_0.obj" inertia="shell" />
    <mesh name="robotiq_arg2f_85_outer_finger_0" file="meshes/robotiq_arg2f_85_outer_finger_0.obj" inertia="shell" />
    <mesh name="robotiq_arg2f_85_inner_finger_0" file="meshes/robotiq_arg2f_85_inner_finger_0.obj" inertia="shell" />
    <mesh name="robotiq_arg2f_85_inner_knuckle_0" file="meshes/robotiq_arg2f_85_inner_knuckle_0.obj" inertia="shell" />
    <mesh name="robotiq_85_left_pad_0" file="meshes/robotiq_85_left_pad_0.obj" inertia="shell" />
    <mesh name="robotiq_85_right_pad_0" file="meshes/robotiq_85_right_pad_0.obj" inertia="shell" />
  </asset>
  <worldbody>
    <body name="base_link_inertia" pos="0 0 0" quat="6.123234262925839e-17 0 0 1" gravcomp="0" mocap="true">
      <inertial pos="0 0 0" quat="0.5 -0.5 -0.5 -0.5" mass="4" diaginertia="0.007199999876320362 0.004433333408087492 0.004433333408087492" />
      <body name="shoulder_link" pos="0 0 0.16249999403953552" quat="1 0 0 0" gravcomp="0">
        <inertial pos="0 -0.001930000027641654 -0.025609999895095825" quat="1 0 0 1.6653345369377348e-16" mass="3.760999917984009" diaginertia="0.010267499834299088 0.010267499834299088 0.006659999955445528" />
        <body name="upper_arm_link" pos="0 0 0" quat="0.7071068286895752 0.7071068286895752 0 0" gravcomp="0">
          <inertial pos="-0.21250000596046448 0 0.11336000263690948" quat="0.5 0.5 0.5 0.5000000596046448" mass="8.057999610900879" diaginertia="0.13388586044311523 0.13388583064079285 0.015107403509318829" />
          <body name="forearm_link" pos="-0.42500001192092896 0 0" quat="1 0 0 0" gravcomp="0">
            <inertial pos="-0.24220000207424164 0 0.026499999687075615" quat="0.5 0.5 0.5 0.5000000596046448" mass="2.8459999561309814" diaginertia="0.031209414824843407 0.03120940737426281 0.004095001146197319" />
            <body name="wrist_1_link" pos="-0.3921999931335449 0 0.13330000638961792" quat="1 0 0 0" gravcomp="0">
              <inertial pos="0 -0.016340000554919243 -0.0017999999690800905" quat="1 0 0 1.6653345369377348e-16" mass="1.3700000047683716" diaginertia="0.002559900050982833 0.002559900050982833 0.0021941999439150095" />
              <body name="wrist_2_link" pos="0 -0.09969999641180038 0" quat="0.7071068286895752 0.7071068286895752 0 0" gravcomp="0">
                <inertial pos="0 0.016340000554919243 -0.0017999999690800905" quat="1 0 0 1.6653345369377348e-16" mass="1.2999999523162842" diaginertia="0.002559900050982833 0.002559900050982833 0.0021941999439150095" />
                <body name="wrist_3_link" pos="0 0.09960000216960907 0" quat="0.7071068286895752 -0.7071068286895752 0 0" gravcomp="0">
                  <inertial pos="0 0 -0.001158999977633357" quat="0.5 -0.5 -0.5 -0.5" mass="0.36500000953674316" diaginertia="0.00013211720215622336 9.890410001389682e-05 9.890410001389682e-05" />
                  <body name="robotiq_85_base_link" pos="-2.4424906409404546e-18 -2.7117093470035487e-34 0.010999999940395355" quat="1 0 -1.1102230246251565e-16 1.1102230246251565e-16" gravcomp="0">
                    <inertial pos="0 0 0.03150000050663948" quat="1 0 0 1.6653345369377348e-16" mass="0.7770000100135803" diaginertia="0.0006373827927745879 0.0006373827927745879 0.0005463281413540244" />
                    <body name="robotiq_85_left_inner_knuckle_link" pos="0.01269999984651804 0 0.0611799992620945" quat="1.0000001192092896 0 0 0" gravcomp="0">
                      <inertial pos="0.01858000084757805 0 0.02171500027179718" quat="-0.27059805393218994 0.6532815098762512 0.6532815098762512 -0.27059805393218994" mass="0.027300000190734863" diaginertia="0.00010000002657761797 0.00010000001202570274 0.00010000001202570274" />
                      <joint name="robotiq_85_left_inner_knuckle_joint" type="hinge" armature="0" damping="0" frictionloss="0" range="-0.8999999761581421 0.8999999761581421" limited="true" actuatorfrcrange="-1000000 1000000" actuatorfrclimited="true" pos="0 0 0" axis="0 -1.0000001192092896 1.1920928955078125e-07" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                      <geom name="left_inner_knuckle_bar" type="box" size="0.006000000052154064 0.019500000402331352 0.028578972443938255" pos="0.01858000084757805 -2.7755575615628914e-17 0.02171500027179718" quat="0.9380363831653282 -6.17792885123423e-33 0.3465367857213857 -2.7670990110088015e-33" contype="8193" conaffinity="65790" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                      <geom type="mesh" mesh="robotiq_arg2f_85_inner_knuckle_0" rgba="0.13 0.13 0.14 1" pos="0 0 0" quat="0.7071067811865476 -0 -0 -0.7071067811865475" contype="0" conaffinity="0" group="2" />
                    </body>
                    <body name="robotiq_85_left_knuckle_link" pos="0.03060000017285347 0 0.054659999907016754" quat="1.0000001192092896 0 0 0" gravcomp="0">
                      <inertial pos="0.015765000134706497 0 -0.001879999996162951" quat="0.6532815098762512 0.27059805393218994 0.27059805393218994 0.6532815098762512" mass="0.019999999552965164" diaginertia="9.999999747378752e-05 9.999999747378752e-05 9.999999747378752e-05" />
                      <body name="robotiq_85_left_finger_link" pos="0.031530000269412994 0 -0.003759999992325902" quat="1.0000001192092896 0 0 0" gravcomp="0">
                        <inertial pos="0.0028150000143796206 0 0.023594999685883522" quat="0.6532815098762512 0.6532815098762512 0.27059805393218994 -0.27059805393218994" mass="0.03920000046491623" diaginertia="0.00010000001202570274 0.00010000001202570274 9.999999747378752e-05" />
                        <body name="robotiq_85_left_finger_tip_link" pos="0.005630000028759241 0 0.047189999371767044" quat="1.0000001192092896 0 0 0" gravcomp="0">
                          <inertial pos="-0.008949999697506428 0 0.0032599999103695154" quat="0.6561738848686218 -1.1241800379480082e-08 -0.7546097636222839 -1.2823051065424806e-08" mass="0.013299999758601189" diaginertia="9.99999901978299e-05 9.999998292187229e-05 9.999998292187229e-05" />
                          <body name="robotiq_85_left_pad" pos="-0.025259999558329582 0 0.034960001707077026" quat="0.7071067690849304 0 -0.7071067690849304 0" gravcomp="0">
                            <inertial pos="0 0 -0.0032500000670552254" quat="0.9573367238044739 -0.08122633397579193 -0.1960977166891098 -0.1960977166891098" mass="0.026000000536441803" diaginertia="9.999999747378752e-05 9.999999747378752e-05 9.999999747378752e-05" />
                            <geom name="left_pad_face" type="box" size="0.01875000074505806 0.010999999940395355 0.0032500000670552254" pos="-1.3877787807814457e-17 0 -0.0032500000670552254" quat="1 0 0 0" contype="2049" conaffinity="82174" condim="3" priority="0" friction="0.8500000238418579 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                            <geom type="mesh" mesh="robotiq_85_left_pad_0" rgba="0.25 0.45 0.75 1" pos="0 0 -0.00325" quat="1 0 0 0" contype="0" conaffinity="0" group="2" />
                          </body>
                          <joint name="robotiq_85_left_finger_tip_joint" type="hinge" armature="0" damping="0" frictionloss="0" range="-0.8999999761581421 1.7999999523162842" limited="true" actuatorfrcrange="-1000000 1000000" actuatorfrclimited="true" pos="0 0 0" axis="0 -1.0000001192092896 1.1920928955078125e-07" margin="0" stiffness="0.02290000021457672" actuatorgravcomp="false" ref="0" springref="-1.5707963705062866" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                          <geom name="left_finger_tip_bar" type="box" size="0.006000000052154064 0.007499999832361937 0.009525234811007977" pos="-0.008949999697506428 0 0.0032599999103695154" quat="0.819221803203045 -1.5269135458134594e-32 -0.5734767974005149 -4.038370477014639e-34" contype="257" conaffinity="83198" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                          <geom name="left_finger_tip_shank" type="box" size="0.006000000052154064 0.007499999832361937 0.0048500001430511475" pos="-0.017899999395012856 0 0.011370000429451466" quat="1 0 0 0" contype="1025" conaffinity="82430" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                          <geom type="mesh" mesh="robotiq_arg2f_85_inner_finger_0" rgba="0.13 0.13 0.14 1" pos="0 0 0" quat="0.7071067811865476 -0 -0 -0.7071067811865475" contype="0" conaffinity="0" group="2" />
                        </body>
                        <joint name="robotiq_85_left_finger_joint" type="hinge" armature="0" damping="0.019999999552965164" frictionloss="0" range="-0.7853981852531433 0" limited="true" actuatorfrcrange="-1000000 1000000" actuatorfrclimited="true" pos="0 0 0" axis="0 -1.0000001192092896 1.1920928955078125e-07" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                        <geom name="left_finger_bar" type="box" size="0.006000000052154064 0.013500000350177288 0.023762328550219536" pos="0.0028150000143796206 2.7755575615628914e-17 0.023594999685883522" quat="0.9982380270955518 -5.356562820144761e-33 0.05933667719362722 1.9080506753107646e-33" contype="513" conaffinity="82174" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                        <geom type="mesh" mesh="robotiq_arg2f_85_outer_finger_0" rgba="0.13 0.13 0.14 1" pos="0 0 0" quat="0.7071067811865476 -0 -0 -0.7071067811865475" contype="0" conaffinity="0" group="2" />
                      </body>
                      <joint name="robotiq_85_left_knuckle_joint" type="hinge" armature="0.008144999854266644" damping="0" frictionloss="0" range="-0.029999999329447746 0.8299999833106995" limited="true" actuatorfrcrange="-26.859697341918945 26.859697341918945" actuatorfrclimited="true" pos="0 0 0" axis="0 -1.0000001192092896 1.1920928955078125e-07" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                      <geom name="left_knuckle_bar" type="box" size="0.006000000052154064 0.012000000104308128 0.01587670110166073" pos="0.015765000134706497 0 -0.001879999996162951" quat="0.6639230123539139 -4.871763142170116e-33 0.7478009318441002 -1.138011487493186e-32" contype="4097" conaffinity="65790" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                      <geom type="mesh" mesh="robotiq_arg2f_85_outer_knuckle_0" rgba="0.72 0.75 0.8 1" pos="0 0 0" quat="0.7071067811865476 -0 -0 -0.7071067811865475" contype="0" conaffinity="0" group="2" />
                    </body>
                    <body name="robotiq_85_right_inner_knuckle_link" pos="-0.01269999984651804 0 0.0611799992620945" quat="1.0000001192092896 0 0 0" gravcomp="0">
                      <inertial pos="-0.01858000084757805 0 0.02171500027179718" quat="-0.27059805393218994 0.6532815098762512 0.6532815098762512 -0.27059805393218994" mass="0.027300000190734863" diaginertia="0.00010000002657761797 0.00010000001202570274 0.00010000001202570274" />
                      <joint name="robotiq_85_right_inner_knuckle_joint" type="hinge" armature="0" damping="0" frictionloss="0" range="-0.8999999761581421 0.8999999761581421" limited="true" actuatorfrcrange="-1000000 1000000" actuatorfrclimited="true" pos="0 0 0" axis="0 -1.0000001192092896 1.1920928955078125e-07" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                      <geom name="right_inner_knuckle_bar" type="box" size="0.006000000052154064 0.019500000402331352 0.028578972443938255" pos="-0.01858000084757805 2.7755575615628914e-17 0.02171500027179718" quat="0.9380363831653282 2.6167837727683997e-33 -0.3465367857213857 1.242510019727503e-32" contype="1" conaffinity="16382" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                      <geom type="mesh" mesh="robotiq_arg2f_85_inner_knuckle_0" rgba="0.13 0.13 0.14 1" pos="0 0 0" quat="0.7071067811865476 0 0 0.7071067811865475" contype="0" conaffinity="0" group="2" />
                    </body>
                    <body name="robotiq_85_right_knuckle_link" pos="-0.03060000017285347 0 0.054659999907016754" quat="1.0000001192092896 0 0 0" gravcomp="0">
                      <inertial pos="-0.015765000134706497 0 -0.001879999996162951" quat="0.6532815098762512 0.27059805393218994 0.27059805393218994 0.6532815098762512" mass="0.019999999552965164" diaginertia="9.999999747378752e-05 9.999999747378752e-05 9.999999747378752e-05" />
                      <body name="robotiq_85_right_finger_link" pos="-0.031530000269412994 0 -0.003759999992325902" quat="1.0000001192092896 0 0 0" gravcomp="0">
                        <inertial pos="-0.0028150000143796206 0 0.023594999685883522" quat="0.6532815098762512 0.6532815098762512 0.27059805393218994 -0.27059805393218994" mass="0.03920000046491623" diaginertia="0.00010000001202570274 0.00010000001202570274 9.999999747378752e-05" />
                        <body name="robotiq_85_right_finger_tip_link" pos="-0.005630000028759241 0 0.047189999371767044" quat="1.0000001192092896 0 0 0" gravcomp="0">
                          <inertial pos="0.008949999697506428 0 0.0032599999103695154" quat="0.7546097040176392 -1.2823051065424806e-08 -0.6561738848686218 -1.1241800379480082e-08" mass="0.013299999758601189" diaginertia="9.99999901978299e-05 9.999998292187229e-05 9.999998292187229e-05" />
                          <body name="robotiq_85_right_pad" pos="0.025259999558329582 0 0.034960001707077026" quat="4.329780301713277e-17 0.7071067690849304 -4.329780301713277e-17 0.7071067690849304" gravcomp="0">
                            <inertial pos="0 0 -0.0032500000670552254" quat="0.9573367238044739 -0.08122633397579193 -0.1960977166891098 -0.1960977166891098" mass="0.026000000536441803" diaginertia="9.999999747378752e-05 9.999999747378752e-05 9.999999747378752e-05" />
                            <geom name="right_pad_face" type="box" size="0.01875000074505806 0.010999999940395355 0.0032500000670552254" pos="6.938893903907228e-18 -2.7755575615628914e-17 -0.0032500000670552254" quat="1 0 0 0" contype="1" conaffinity="32766" condim="3" priority="0" friction="0.8500000238418579 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                            <geom type="mesh" mesh="robotiq_85_right_pad_0" rgba="0.25 0.45 0.75 1" pos="0 0 -0.00325" quat="1 0 0 0" contype="0" conaffinity="0" group="2" />
                          </body>
                          <joint name="robotiq_85_right_finger_tip_joint" type="hinge" armature="0" damping="0" frictionloss="0" range="-1.7999999523162842 0.8999999761581421" limited="true" actuatorfrcrange="-1000000 1000000" actuatorfrclimited="true" pos="0 0 0" axis="0 -1.0000001192092896 1.1920928955078125e-07" margin="0" stiffness="0.02290000021457672" actuatorgravcomp="false" ref="0" springref="1.5707963705062866" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                          <geom name="right_finger_tip_bar" type="box" size="0.006000000052154064 0.007499999832361937 0.009525234811007977" pos="0.008949999697506428 0 0.0032599999103695154" quat="0.819221803203045 -5.582081469935654e-33 0.5734767974005149 1.4192563353739118e-32" contype="65537" conaffinity="32766" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                          <geom name="right_finger_tip_shank" type="box" size="0.006000000052154064 0.007499999832361937 0.0048500001430511475" pos="0.017899999395012856 0 0.011370000429451466" quat="1 0 0 0" contype="1" conaffinity="98302" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                          <geom type="mesh" mesh="robotiq_arg2f_85_inner_finger_0" rgba="0.13 0.13 0.14 1" pos="0 0 0" quat="0.7071067811865476 0 0 0.7071067811865475" contype="0" conaffinity="0" group="2" />
                        </body>
                        <joint name="robotiq_85_right_finger_joint" type="hinge" armature="0" damping="0.019999999552965164" frictionloss="0" range="0 0.7853981852531433" limited="true" actuatorfrcrange="-1000000 1000000" actuatorfrclimited="true" pos="0 0 0" axis="0 -1.0000001192092896 1.1920928955078125e-07" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                        <geom name="right_finger_bar" type="box" size="0.006000000052154064 0.013500000350177288 0.023762328550219536" pos="-0.0028150000143796206 2.7755575615628914e-17 0.023594999685883522" quat="0.9982380270955518 6.890187687992009e-35 -0.05933667719362722 3.758056541603892e-33" contype="1" conaffinity="32766" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                        <geom type="mesh" mesh="robotiq_arg2f_85_outer_finger_0" rgba="0.13 0.13 0.14 1" pos="0 0 0" quat="0.7071067811865476 0 0 0.7071067811865475" contype="0" conaffinity="0" group="2" />
                      </body>
                      <joint name="robotiq_85_right_knuckle_joint" type="hinge" armature="0.008144999854266644" damping="0" frictionloss="0" range="-0.8299999833106995 0.029999999329447746" limited="true" actuatorfrcrange="-1000000 1000000" actuatorfrclimited="true" pos="0 0 0" axis="0 -1.0000001192092896 1.1920928955078125e-07" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                      <geom name="right_knuckle_bar" type="box" size="0.006000000052154064 0.012000000104308128 0.01587670110166073" pos="-0.015765000134706497 0 -0.001879999996162951" quat="-0.6639230123539139 5.3709250536968363e-33 0.7478009318441002 -9.20126487327007e-33" contype="1" conaffinity="16382" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                      <geom type="mesh" mesh="robotiq_arg2f_85_outer_knuckle_0" rgba="0.72 0.75 0.8 1" pos="0 0 0" quat="0.7071067811865476 0 0 0.7071067811865475" contype="0" conaffinity="0" group="2" />
                    </body>
                    <geom name="gripper_palm" type="box" size="0.019999999552965164 0.010999999940395355 0.027000000700354576" pos="0 2.7755575615628914e-17 0.06300000101327896" quat="1 0 0 0" contype="32769" conaffinity="126" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                    <geom name="gripper_housing" type="cylinder" size="0.03750000149011612 0.023499999195337296 0.03750000149011612" pos="0 0 0.012500000186264515" quat="1 0 0 0" contype="1" conaffinity="32894" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                    <geom type="mesh" mesh="robotiq_gripper_coupling_0" rgba="0.13 0.13 0.14 1" pos="0 0 -0.003999999999999999" quat="1 0 0 0" contype="0" conaffinity="0" group="2" />
                    <geom type="mesh" mesh="robotiq_arg2f_85_base_link_0" rgba="0.13 0.13 0.14 1" pos="0 0 0" quat="0.7071067811865476 0 0 0.7071067811865475" contype="0" conaffinity="0" group="2" />
                  </body>
                  <joint name="wrist_3_joint" type="hinge" armature="0.20401999354362488" damping="0" frictionloss="0" range="-6.2831854820251465 6.2831854820251465" limited="true" actuatorfrcrange="-28 28" actuatorfrclimited="true" pos="0 0 0" axis="0 0 1" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                  <geom name="wrist_3_housing" type="cylinder" size="0.03750000149011612 0.020999999716877937 0.03750000149011612" pos="0 0 -0.02199999988079071" quat="1 0 0 0" contype="16385" conaffinity="69502" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                  <geom type="mesh" mesh="wrist3_0" rgba="0.820392 0.820392 0.820392 1" pos="0 0 -0.0989" quat="0.7071067811865476 0.7071067811865475 0 0" contype="0" conaffinity="0" group="2" />
                </body>
                <joint name="wrist_2_joint" type="hinge" armature="0.20401999354362488" damping="0" frictionloss="0" range="-6.2831854820251465 6.2831854820251465" limited="true" actuatorfrcrange="-28 28" actuatorfrclimited="true" pos="0 0 0" axis="0 0 1" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
                <geom name="wrist_2_housing" type="capsule" size="0.039000000804662704 0.017000000923871994 0.039000000804662704" pos="0 0 -5.551115123125783e-17" quat="0.7071067811865475 0.7071067811865475 -3.4863055968420984e-32 0" contype="129" conaffinity="81726" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
                <geom type="mesh" mesh="wrist2_0" rgba="0.033102 0.033102 0.033102 1" pos="0 0 -0.0997" quat="1 0 0 0" contype="0" conaffinity="0" group="2" />
                <geom type="mesh" mesh="wrist2_1" rgba="0.278431 0.278431 0.278431 1" pos="0 0 -0.0997" quat="1 0 0 0" contype="0" conaffinity="0" group="2" />
                <geom type="mesh" mesh="wrist2_2" rgba="0.490196 0.678431 0.8 1" pos="0 0 -0.0997" quat="1 0 0 0" contype="0" conaffinity="0" group="2" />
              </body>
              <joint name="wrist_1_joint" type="hinge" armature="0.20401999354362488" damping="0" frictionloss="0" range="-6.2831854820251465 6.2831854820251465" limited="true" actuatorfrcrange="-28 28" actuatorfrclimited="true" pos="0 0 0" axis="0 0 1" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
              <geom name="wrist_1_housing" type="capsule" size="0.039000000804662704 0.017000000923871994 0.039000000804662704" pos="0 -5.551115123125783e-17 0" quat="0.7071067811865475 0.7071067811865475 1.5431097652492603e-40 -5.229458395263148e-32" contype="65" conaffinity="130846" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
              <geom type="mesh" mesh="wrist1_0" rgba="0.033102 0.033102 0.033102 1" pos="0 0 -0.127" quat="0.7071067811865476 0.7071067811865475 0 0" contype="0" conaffinity="0" group="2" />
              <geom type="mesh" mesh="wrist1_1" rgba="0.278431 0.278431 0.278431 1" pos="0 0 -0.127" quat="0.7071067811865476 0.7071067811865475 0 0" contype="0" conaffinity="0" group="2" />
              <geom type="mesh" mesh="wrist1_2" rgba="0.490196 0.678431 0.8 1" pos="0 0 -0.127" quat="0.7071067811865476 0.7071067811865475 0 0" contype="0" conaffinity="0" group="2" />
            </body>
            <joint name="elbow_joint" type="hinge" armature="1.530150055885315" damping="0" frictionloss="0" range="-3.1415927410125732 3.1415927410125732" limited="true" actuatorfrcrange="-150 150" actuatorfrclimited="true" pos="0 0 0" axis="0 0 1" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
            <geom name="forearm_tube" type="capsule" size="0.041999999433755875 0.19609999656677246 0.041999999433755875" pos="-0.19609999656677246 0 0.007000000216066837" quat="0.7071067811865475 1.9626155733547187e-17 0.7071067811865475 7.813487275452594e-25" contype="33" conaffinity="130958" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
            <geom type="mesh" mesh="forearm_0" rgba="0.033102 0.033102 0.033102 1" pos="0 0 0.007" quat="0.5000000000000001 0.5 -0.4999999999999999 -0.5" contype="0" conaffinity="0" group="2" />
            <geom type="mesh" mesh="forearm_1" rgba="0.278431 0.278431 0.278431 1" pos="0 0 0.007" quat="0.5000000000000001 0.5 -0.4999999999999999 -0.5" contype="0" conaffinity="0" group="2" />
            <geom type="mesh" mesh="forearm_2" rgba="0.820392 0.820392 0.820392 1" pos="0 0 0.007" quat="0.5000000000000001 0.5 -0.4999999999999999 -0.5" contype="0" conaffinity="0" group="2" />
            <geom type="mesh" mesh="forearm_3" rgba="0.490196 0.678431 0.8 1" pos="0 0 0.007" quat="0.5000000000000001 0.5 -0.4999999999999999 -0.5" contype="0" conaffinity="0" group="2" />
          </body>
          <joint name="shoulder_lift_joint" type="hinge" armature="1.530150055885315" damping="0" frictionloss="0" range="-6.2831854820251465 6.2831854820251465" limited="true" actuatorfrcrange="-150 150" actuatorfrclimited="true" pos="0 0 0" axis="0 0 1" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
          <geom name="upper_arm_tube" type="capsule" size="0.0560000017285347 0.21250000596046448 0.0560000017285347" pos="-0.21250000596046448 0 0.1379999965429306" quat="0.7071067811865475 -9.813077866773593e-18 0.7071067811865475 -6.876964983717015e-25" contype="17" conaffinity="131014" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
          <geom type="mesh" mesh="upperarm_0" rgba="0.033102 0.033102 0.033102 1" pos="0 0 0.138" quat="0.5000000000000001 0.5 -0.4999999999999999 -0.5" contype="0" conaffinity="0" group="2" />
          <geom type="mesh" mesh="upperarm_1" rgba="0.490196 0.678431 0.8 1" pos="0 0 0.138" quat="0.5000000000000001 0.5 -0.4999999999999999 -0.5" contype="0" conaffinity="0" group="2" />
          <geom type="mesh" mesh="upperarm_2" rgba="0.278431 0.278431 0.278431 1" pos="0 0 0.138" quat="0.5000000000000001 0.5 -0.4999999999999999 -0.5" contype="0" conaffinity="0" group="2" />
          <geom type="mesh" mesh="upperarm_3" rgba="0.820392 0.820392 0.820392 1" pos="0 0 0.138" quat="0.5000000000000001 0.5 -0.4999999999999999 -0.5" contype="0" conaffinity="0" group="2" />
        </body>
        <joint name="shoulder_pan_joint" type="hinge" armature="1.530150055885315" damping="0" frictionloss="0" range="-6.2831854820251465 6.2831854820251465" limited="true" actuatorfrcrange="-150 150" actuatorfrclimited="true" pos="0 0 0" axis="0 0 1" margin="0" stiffness="0" actuatorgravcomp="false" ref="0" springref="0" solreflimit="0.004000000189989805 1" solimplimit="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" solreffriction="0.019999999552965164 1" solimpfriction="0.8999999761581421 0.949999988079071 0.0010000000474974513 0.5 2" />
        <geom name="shoulder_housing" type="capsule" size="0.05999999865889549 0.009999999776482582 0.05999999865889549" pos="0 0 0" quat="1 0 0 0" contype="9" conaffinity="131042" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
        <geom type="mesh" mesh="shoulder_0" rgba="0.490196 0.678431 0.8 1" pos="0 0 0" quat="6.123233995736766e-17 0 0 1" contype="0" conaffinity="0" group="2" />
        <geom type="mesh" mesh="shoulder_1" rgba="0.278431 0.278431 0.278431 1" pos="0 0 0" quat="6.123233995736766e-17 0 0 1" contype="0" conaffinity="0" group="2" />
        <geom type="mesh" mesh="shoulder_2" rgba="0.033102 0.033102 0.033102 1" pos="0 0 0" quat="6.123233995736766e-17 0 0 1" contype="0" conaffinity="0" group="2" />
      </body>
      <geom name="base_foot" type="cylinder" size="0.0754999965429306 0.048500001430511475 0.0754999965429306" pos="0 0 0.05050000175833702" quat="1 0 0 0" contype="5" conaffinity="131058" condim="3" priority="0" friction="0.5 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="3" />
      <geom type="mesh" mesh="base_0" rgba="0.033102 0.033102 0.033102 1" pos="0 0 0" quat="6.123233995736766e-17 0 0 1" contype="0" conaffinity="0" group="2" />
      <geom type="mesh" mesh="base_1" rgba="0.278431 0.278431 0.278431 1" pos="0 0 0" quat="6.123233995736766e-17 0 0 1" contype="0" conaffinity="0" group="2" />
    </body>
    <body name="block" pos="0.44999998807907104 0.13330000638961792 0.019999999552965164" quat="1 0 0 0" gravcomp="0">
      <inertial pos="0 0 0" quat="0.9573367238044739 -0.08122633397579193 -0.1960977166891098 -0.1960977166891098" mass="0.10000000149011612" diaginertia="2.6666666599339806e-05 2.6666666599339806e-05 2.6666666599339806e-05" />
      <joint name="block_free" type="free" armature="0" damping="0" frictionloss="0" range="-10000000000 10000000000" limited="false" actuatorfrcrange="-1000000 1000000" actuatorfrclimited="false" />
      <geom name="block_box" type="box" size="0.019999999552965164 0.019999999552965164 0.019999999552965164" pos="0 0 0" quat="1 0 0 0" contype="0" conaffinity="131071" condim="3" priority="1" friction="0.800000011920929 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9803921580314636 0.9986684322357178 0.00019999999494757503 0.5 2" margin="0" gap="0" group="0" rgba="0.9 0.72 0.2 1" />
    </body>
    <geom name="table" type="plane" size="5 5 5" pos="0 0 0" quat="1 0 0 0" contype="3" conaffinity="131068" condim="3" priority="2" friction="0.30000001192092896 0.004999999888241291 9.999999747378752e-05" solref="0.004000000189989805 2.5" solimp="0.9708737730979919 0.9980040192604065 0.00019999999494757503 0.5 2" margin="0" gap="0" group="0" rgba="0.8 0.78 0.74 1" />
    <light pos="0 0 3" dir="0.3 0.2 -1" directional="true" />
  </worldbody>
  <contact>
    <pair geom1="left_pad_face" geom2="block_box" condim="3" friction="0.800000011920929 0.800000011920929 0 0 0" solreffriction="0 -800" solref="0.019999999552965164 0.5" solimp="0.9803921580314636 0.9986684322357178 0.00019999999494757503 0.5 2" margin="0" gap="0" />
    <pair geom1="right_pad_face" geom2="block_box" condim="3" friction="0.800000011920929 0.800000011920929 0 0 0" solreffriction="0 -800" solref="0.019999999552965164 0.5" solimp="0.9803921580314636 0.9986684322357178 0.00019999999494757503 0.5 2" margin="0" gap="0" />
    <exclude body1="base_link_inertia" body2="shoulder_link" />
    <exclude body1="shoulder_link" body2="upper_arm_link" />
    <exclude body1="upper_arm_link" body2="forearm_link" />
    <exclude body1="forearm_link" body2="wrist_1_link" />
    <exclude body1="wrist_1_link" body2="wrist_2_link" />
    <exclude body1="wrist_2_link" body2="wrist_3_link" />
    <exclude body1="wrist_2_link" body2="robotiq_85_base_link" />
    <exclude body1="wrist_3_link" body2="robotiq_85_base_link" />
    <exclude body1="wrist_3_link" body2="robotiq_85_left_inner_knuckle_link" />
    <exclude body1="wrist_3_link" body2="robotiq_85_left_knuckle_link" />
    <exclude body1="wrist_3_link" body2="robotiq_85_right_inner_knuckle_link" />
    <exclude body1="wrist_3_link" body2="robotiq_85_right_knuckle_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_left_inner_knuckle_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_left_knuckle_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_left_finger_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_left_finger_tip_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_left_pad" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_right_inner_knuckle_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_right_knuckle_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_right_finger_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_right_finger_tip_link" />
    <exclude body1="robotiq_85_base_link" body2="robotiq_85_right_pad" />
    <exclude body1="robotiq_85_left_inner_knuckle_link" body2="robotiq_85_left_knuckle_link" />
    <exclude body1="robotiq_85_left_inner_knuckle_link" body2="robotiq_85_left_finger_link" />
    <exclude body1="robotiq_85_left_inner_knuckle_link" body2="robotiq_85_left_finger_tip_link" />
    <exclude body1="robotiq_85_left_inner_knuckle_link" body2="robotiq_85_left_pad" />
    <exclude body1="robotiq_85_left_knuckle_link" body2="robotiq_85_left_finger_link" />
    <exclude body1="robotiq_85_left_knuckle_link" body2="robotiq_85_left_finger_tip_link" />
    <exclude body1="robotiq_85_left_knuckle_link" body2="robotiq_85_left_pad" />
    <exclude body1="robotiq_85_left_finger_link" body2="robotiq_85_left_finger_tip_link" />
    <exclude body1="robotiq_85_left_finger_link" body2="robotiq_85_left_pad" />
    <exclude body1="robotiq_85_left_finger_tip_link" body2="robotiq_85_left_pad" />
    <exclude body1="robotiq_85_right_inner_knuckle_link" body2="robotiq_85_right_knuckle_link" />
    <exclude body1="robotiq_85_right_inner_knuckle_link" body2="robotiq_85_right_finger_link" />
    <exclude body1="robotiq_85_right_inner_knuckle_link" body2="robotiq_85_right_finger_tip_link" />
    <exclude body1="robotiq_85_right_inner_knuckle_link" body2="robotiq_85_right_pad" />
    <exclude body1="robotiq_85_right_knuckle_link" body2="robotiq_85_right_finger_link" />
    <exclude body1="robotiq_85_right_knuckle_link" body2="robotiq_85_right_finger_tip_link" />
    <exclude body1="robotiq_85_right_knuckle_link" body2="robotiq_85_right_pad" />
    <exclude body1="robotiq_85_right_finger_link" body2="robotiq_85_right_finger_tip_link" />
    <exclude body1="robotiq_85_right_finger_link" body2="robotiq_85_right_pad" />
    <exclude body1="robotiq_85_right_finger_tip_link" body2="robotiq_85_right_pad" />
  </contact>
  <equality>
    <joint joint1="robotiq_85_right_knuckle_joint" joint2="robotiq_85_left_knuckle_joint" polycoef="0 -1 0 0 0" solref="0.004000000189989805 1" solimp="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" active="true" />
    <connect body1="robotiq_85_left_inner_knuckle_link" body2="robotiq_85_left_finger_tip_link" anchor="0.0371600016951561 0 0.04343000054359436" solref="0.004000000189989805 1" solimp="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" active="true" />
    <connect body1="robotiq_85_right_inner_knuckle_link" body2="robotiq_85_right_finger_tip_link" anchor="-0.0371600016951561 0 0.04343000054359436" solref="0.004000000189989805 1" solimp="0.9990000128746033 0.9998999834060669 0.0010000000474974513 0.5 2" active="true" />
  </equality>
  <actuator>
    <general name="shoulder_pan_joint_position" joint="shoulder_pan_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="34428.375 0 0 0 0 0 0 0 0 0" biasprm="0 -34428.375 0 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="shoulder_pan_joint_velocity" joint="shoulder_pan_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="688.5675048828125 0 0 0 0 0 0 0 0 0" biasprm="0 0 -688.5675048828125 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="shoulder_lift_joint_position" joint="shoulder_lift_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="34428.375 0 0 0 0 0 0 0 0 0" biasprm="0 -34428.375 0 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="shoulder_lift_joint_velocity" joint="shoulder_lift_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="688.5675048828125 0 0 0 0 0 0 0 0 0" biasprm="0 0 -688.5675048828125 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="elbow_joint_position" joint="elbow_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="34428.375 0 0 0 0 0 0 0 0 0" biasprm="0 -34428.375 0 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="elbow_joint_velocity" joint="elbow_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="688.5675048828125 0 0 0 0 0 0 0 0 0" biasprm="0 0 -688.5675048828125 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="wrist_1_joint_position" joint="wrist_1_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="4590.4501953125 0 0 0 0 0 0 0 0 0" biasprm="0 -4590.4501953125 0 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="wrist_1_joint_velocity" joint="wrist_1_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="91.80899810791016 0 0 0 0 0 0 0 0 0" biasprm="0 0 -91.80899810791016 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="wrist_2_joint_position" joint="wrist_2_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="4590.4501953125 0 0 0 0 0 0 0 0 0" biasprm="0 -4590.4501953125 0 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="wrist_2_joint_velocity" joint="wrist_2_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="91.80899810791016 0 0 0 0 0 0 0 0 0" biasprm="0 0 -91.80899810791016 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="wrist_3_joint_position" joint="wrist_3_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="4590.4501953125 0 0 0 0 0 0 0 0 0" biasprm="0 -4590.4501953125 0 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="wrist_3_joint_velocity" joint="wrist_3_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="91.80899810791016 0 0 0 0 0 0 0 0 0" biasprm="0 0 -91.80899810791016 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
    <general name="robotiq_85_left_knuckle_joint_velocity" joint="robotiq_85_left_knuckle_joint" gaintype="fixed" biastype="affine" ctrllimited="false" forcelimited="false" gear="1 0 0 0 0 0" gainprm="8.144999504089355 0 0 0 0 0 0 0 0 0" biasprm="0 0 -8.144999504089355 0 0 0 0 0 0 0" ctrlrange="0 0" forcerange="0 0" />
  </actuator>
  <keyframe>
    <key name="start" qpos="0 -1.3472645531314846 2.2065840937131753 -2.4301158673765872 -1.5707963267948966 -1.5707963267948966 0 0 0 0 0 0 0 0 0.44999998807907104 0.13330000638961792 0.019999999552965164 1 0 0 0" ctrl="0 0 -1.3472645531314846 0 2.2065840937131753 0 -2.4301158673765872 0 -1.5707963267948966 0 -1.5707963267948966 0 -0.01746147383974817" />
  </keyframe>
</mujoco>
