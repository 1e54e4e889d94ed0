"""Made-up waves of a US panel, with the quirks of a real three-question poll."""

from bbcast.simulation.waves import simulate_waves

__all__ = ["simulate_waves"]
