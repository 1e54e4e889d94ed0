"""A crowd's estimates of any quantity, combined so that the evidence its judges share counts once."""

from bbcast.crowd.tables import pivot_tables

__all__ = ["pivot_tables"]
