"""Who meets whom in a round. These modules know no database, and the same seed draws the same."""
