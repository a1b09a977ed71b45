"""Where things are on the stage."""

PHYSICS_SCENE = "/PhysicsScene"  # Isaac Sim looks for it here.
WORLD = "/World"
TABLE = f"{WORLD}/table"
OBJECTS = f"{WORLD}/objects"
ROBOT = f"{WORLD}/robot"
ROOT_JOINT = f"{ROBOT}/joints/root_joint"


def link(name: str) -> str:
    return f"{ROBOT}/{name}"


def joint(name: str) -> str:
    return f"{ROBOT}/joints/{name}"


def loop_joint(side: str) -> str:
    """Pivot D, which closes a finger's five-bar."""
    return joint(f"robotiq_85_{side}_loop_joint")


def material(name: str) -> str:
    return f"{ROBOT}/materials/{name}"
