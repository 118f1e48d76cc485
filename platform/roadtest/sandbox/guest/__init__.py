"""Code that runs inside a container, sent there as source when it starts.

It uses the standard library of Python 3.9, and imports all that it needs at once, because the
agent may delete the library later. None of it is ever on the container's disk.
"""
