"""Moving pictures: seamless loops, and encoders that take one frame at a time."""
