"""The gate's weights. scripts/fit_gate.py writes this file."""

BASE = 0.0
WEIGHTS: dict[str, float] = {}
