"""A game for the benchmarks."""
