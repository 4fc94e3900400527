"""The HTML report on one graph, and the findings that the terminal shows too."""
