"""Is the mathematics true? One named check for each claim. docs/claims.md lists them."""
