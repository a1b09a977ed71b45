"""Where PhysX reads the tunable attributes that plain UsdPhysics does not have."""

from robotiq_sim_bridge.tuning.storage import DEGREES, PER_DEGREE, Storage

_BODY, _MATERIAL, _AXIS = "PhysxRigidBodyAPI", "PhysxMaterialAPI", "PhysxJointAxisAPI:angular"
_ROOT, _SCENE = "PhysxArticulationAPI", "PhysxSceneAPI"
_FRICTIONS = "physxJointAxis:angular:dynamicFrictionEffort physxJointAxis:angular:staticFrictionEffort"

STORAGE = {
    "body.linear_damping": Storage(_BODY, "physxRigidBody:linearDamping"),
    "body.position_iterations": Storage(_BODY, "physxRigidBody:solverPositionIterationCount", "int"),
    "body.velocity_iterations": Storage(_BODY, "physxRigidBody:solverVelocityIterationCount", "int"),
    "body.speculative_ccd": Storage(_BODY, "physxRigidBody:enableSpeculativeCCD", "bool"),
    "collision.stiffness": Storage(_MATERIAL, "physxMaterial:compliantContactStiffness", on_material=True),
    "collision.damping": Storage(_MATERIAL, "physxMaterial:compliantContactDamping", on_material=True),
    "collision.contact_offset": Storage("PhysxCollisionAPI", "physxCollision:contactOffset"),
    "collision.rest_offset": Storage("PhysxCollisionAPI", "physxCollision:restOffset"),
    "joint.armature": Storage(_AXIS, "physxJointAxis:angular:armature"),
    "joint.friction": Storage(_AXIS, _FRICTIONS),
    "joint.damping": Storage(_AXIS, "physxJointAxis:angular:viscousFrictionCoefficient", scale=PER_DEGREE),
    "joint.max_velocity": Storage(_AXIS, "physxJointAxis:angular:maxJointVelocity", scale=DEGREES),
    "articulation.self_collisions": Storage(_ROOT, "physxArticulation:enabledSelfCollisions", "bool"),
    "articulation.position_iterations": Storage(
        _ROOT, "physxArticulation:solverPositionIterationCount", "int"
    ),
    "articulation.velocity_iterations": Storage(
        _ROOT, "physxArticulation:solverVelocityIterationCount", "int"
    ),
    "solver.type": Storage(_SCENE, "physxScene:solverType", "uniform token"),
    "solver.stabilization": Storage(_SCENE, "physxScene:enableStabilization", "bool"),
    "solver.contacts_last": Storage(_SCENE, "physxScene:solveArticulationContactLast", "bool"),
}
