"""The shipped games. Each is a package that could as well be someone else's."""
