"""Models as pictures: a pose is worked out in numpy, and drawn by the GPU."""
