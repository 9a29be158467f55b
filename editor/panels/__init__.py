"""The docks of the editor, one to a package."""
