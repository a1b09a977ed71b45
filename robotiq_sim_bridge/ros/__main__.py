"""`python -m robotiq_sim_bridge.ros` runs the node."""

import sys

from robotiq_sim_bridge.ros.node import main

sys.exit(main())
