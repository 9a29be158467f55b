"""From entities to draws: pipes, the atlas, instruction sets and batching."""
