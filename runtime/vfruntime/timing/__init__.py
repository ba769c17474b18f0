"""Predicts a call's cycles on the Ascend 950, and says what limits it."""

from vfruntime.timing.bottleneck import Bottleneck
from vfruntime.timing.device import ASCEND_950, Basis, Device
from vfruntime.timing.events import Event
from vfruntime.timing.report import LineCost, LoopCost
from vfruntime.timing.result import Schedule, schedule

__all__ = ["ASCEND_950", "Basis", "Bottleneck", "Device", "Event", "LineCost", "LoopCost", "Schedule", "schedule"]
