"""The search index that lies beside each store."""
