"""The simulation process: its loop, its pacing and the messages on its socket."""
