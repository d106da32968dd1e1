"""The audit, and figures on a memory and its use."""
