"""The docks of the editor, one to a package.

A package's `__init__` has what the window needs at its start: its `DOCK`, actions and overlays.
Its widgets are imported only when the dock first opens.
"""
