"""Practice problems: a kind and a seed give a problem, and typed answers give a verdict."""
