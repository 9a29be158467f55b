"""The one compiler behind the exports that keep a scene alive."""
