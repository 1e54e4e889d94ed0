"""Regions, the election presets, and the reference tables behind them."""
