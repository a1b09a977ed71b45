"""Where Newton reads the tunable attributes that plain UsdPhysics does not have."""

from robotiq_sim_bridge.tuning.storage import Storage

_SOLREF, _SOLIMP = (0.02, 1.0), (0.9, 0.95, 0.001, 0.5, 2.0)
_ARRAY = "uniform double[]"

STORAGE = {
    "collision.time_constant": Storage("MjcCollisionAPI", "mjc:solref", _ARRAY, within=_SOLREF),
    "collision.damping_ratio": Storage("MjcCollisionAPI", "mjc:solref", _ARRAY, within=_SOLREF, start=1),
    "collision.impedance": Storage("MjcCollisionAPI", "mjc:solimp", _ARRAY, within=_SOLIMP),
    "joint.armature": Storage("MjcJointAPI", "mjc:armature", "uniform double"),
    "joint.friction": Storage("MjcJointAPI", "mjc:frictionloss", "uniform double"),
    "joint.damping": Storage("MjcJointAPI", "mjc:damping", "uniform double"),
    "joint.limit_time_constant": Storage("MjcJointAPI", "mjc:solreflimit", _ARRAY, within=_SOLREF),
    "articulation.self_collisions": Storage(
        "NewtonArticulationRootAPI", "newton:selfCollisionEnabled", "bool"
    ),
    "solver.iterations": Storage("MjcSceneAPI", "mjc:option:iterations", "uniform int"),
    "solver.impratio": Storage("MjcSceneAPI", "mjc:option:impratio", "uniform double"),
    "solver.cone": Storage("MjcSceneAPI", "mjc:option:cone", "uniform token"),
    "solver.integrator": Storage("MjcSceneAPI", "mjc:option:integrator", "uniform token"),
}
