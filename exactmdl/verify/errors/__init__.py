"""All that decides whether an input passes. Nothing here is inferred."""
