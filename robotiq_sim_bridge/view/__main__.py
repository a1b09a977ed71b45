"""The part of `view` that runs in the ROS environment."""

from __future__ import annotations

import argparse
import os
import sys

from robotiq_sim_bridge.cli.main import guarded
from robotiq_sim_bridge.cli.view import add_arguments
from robotiq_sim_bridge.signals import StopRequest


def main() -> int:
    stop = StopRequest()
    # These take seconds to import, in which Ctrl-C has to be quiet already.
    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.signals import SignalHandlerOptions

    from robotiq_sim_bridge.settings import TABLE
    from robotiq_sim_bridge.view.page import Page
    from robotiq_sim_bridge.view.server import HOST, serving

    parser = argparse.ArgumentParser()
    add_arguments(parser)
    arguments = parser.parse_args()
    namespace = str(TABLE["namespace"].parse("--namespace", arguments.namespace))
    with serving(arguments.port) as server:
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        name = f"robotiq_sim_view_{os.getpid()}"
        node = rclpy.create_node(name, namespace=namespace, start_parameter_services=False)
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        Page(server, node)
        print(f"Open http://{HOST}:{server.get_port()} in a browser. Ctrl-C ends this.", flush=True)
        while not stop.made:
            executor.spin_once()
        node.destroy_node()
        rclpy.shutdown()
    return 0


if __name__ == "__main__":
    sys.exit(guarded(main))
