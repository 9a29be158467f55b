"""What there is to draw: pictures, the atlas that holds them, drawables and materials."""
