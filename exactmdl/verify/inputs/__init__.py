"""The kinds of argument, and the inputs that are drawn or derived from them."""
