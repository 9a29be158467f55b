"""From entities to draws: pipes, instruction sets, damage and batching."""
