"""One module for each group of operations. A method's docstring and annotations are its entry in the document."""
