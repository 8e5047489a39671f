"""A test for each error term that we proved by hand, which fails once the term is removed."""
