"""What makes controls work in play: their layout, the pointer, the focus and editing."""
