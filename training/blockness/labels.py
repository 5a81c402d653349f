"""The kinds of thing that the feature net is taught to tell apart, in the order of its maps."""

from enum import IntEnum


class Part(IntEnum):
    """What a pixel of a rectified view shows."""

    BACKGROUND = 0
    BAR_ACROSS = 1
    BAR_DOWN = 2
    LEG = 3
    TRIM = 4  # spikes and sockets
    HEAD = 5
    TAIL = 6


class Mark(IntEnum):
    """Points that the net marks, seen or hidden; only a HOLE must be seen."""

    HOLE = 0
    FOOT = 1
    SHOULDER = 2  # above a foot, at the height of the arch's top
    HEAD = 3  # the shoulder that carries a head
    TAIL = 4
