"""The HTTP API and the web page. `app.create_app` builds them, and needs the `serve` extra."""
