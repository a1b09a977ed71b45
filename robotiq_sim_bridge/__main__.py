import sys

from robotiq_sim_bridge.cli.main import main

sys.exit(main())
