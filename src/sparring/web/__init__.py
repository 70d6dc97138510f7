"""The browser app: a JSON API, and the page that uses it."""
