"""The entry points, and the one pipeline that they share."""
