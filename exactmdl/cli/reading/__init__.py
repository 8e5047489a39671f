"""Files as people save them, read into tables, columns and sequences."""
