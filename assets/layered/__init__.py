"""Photoshop, Krita, OpenRaster and Aseprite documents, with their layers apart.

A reader turns its format into the tree of `model`. `arranging` puts that in a scene's terms, and
`baking` takes what is left from the program's own picture. `loading` runs these steps.
"""
