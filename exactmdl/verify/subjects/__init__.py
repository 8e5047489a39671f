"""The *subject* is what is judged: a function, a program, or results that the caller gives."""
