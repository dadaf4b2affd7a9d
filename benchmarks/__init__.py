"""turnery's benchmarks. docs/performance.md has their method and results."""
