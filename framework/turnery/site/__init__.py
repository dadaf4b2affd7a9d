"""The website: pages, the JSON API and sockets."""
