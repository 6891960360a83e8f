"""Every interface, timed in one run. See docs/speed.md."""
