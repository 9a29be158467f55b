"""The editor's own actions, one module to a menu. `app.registry` lists them."""
