"""Live demos. Each package here but `kit` is one demo, and exports it as `DEMO`."""
