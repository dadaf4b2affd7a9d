"""Fenwright: lay six-sided tiles to build a fen, and work its meres, reed beds and causeways."""
