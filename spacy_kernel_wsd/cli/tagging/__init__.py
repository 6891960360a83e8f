"""The parts of `kernel-wsd tag`: its output formats, and running on one core, several, or Ray."""
