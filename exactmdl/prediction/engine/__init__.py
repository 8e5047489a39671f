"""The engine behind every expectation: histories, merged wherever their states agree."""
