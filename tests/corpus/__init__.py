"""Right, faulty and mutated implementations, which measure how good a judge `verify` is."""
