"""`python -m exactmdl` is the `exactmdl` command."""

from exactmdl.cli import main

if __name__ == "__main__":
    main()
