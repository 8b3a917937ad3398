"""A module for each family of problems. The catalogue finds every `Kind` in them."""
