from robotiq_sim_bridge.signals import StopRequest

__all__ = ["StopRequest"]
