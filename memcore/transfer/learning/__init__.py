"""Has a model propose entries from a project's conversations, or give cues to its entries."""
