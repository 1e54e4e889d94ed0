"""Until `check` imports this from its new place."""

from bbcast.commands.forecast import forecast_waves

__all__ = ["forecast_waves"]
