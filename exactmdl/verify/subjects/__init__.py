"""What is judged: a function, a program, or results that the caller gives."""
