"""The ranks at which passing changes lie over authored settings. A higher one has the last word.

Scripts and previews lie between `TRACKS` and `EXPORT`.
"""

LOOK_WEIGHTS = -300
LOOK = -200
LOOK_MIX = -150
TRACKS = -100
EXPORT = 1 << 30
