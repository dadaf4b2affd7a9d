"""A game's page: its template, stylesheet and pictures."""
