"""What a cell means in IPython, and the files that hold cells."""
