"""One module per `turnery` command; each exposes a click `command`."""
