"""The parts whose scores add up to a sense's."""
