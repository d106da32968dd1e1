"""Raw material that is not memory yet. It is never injected; a flush makes proposals of it."""
