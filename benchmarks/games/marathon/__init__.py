"""A game that never ends, to show whether late moves cost more than early ones."""
