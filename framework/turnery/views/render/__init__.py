"""Draws a viewer's page from their view."""
