"""The process: listener, workers, logs and metrics."""
