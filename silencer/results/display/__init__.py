"""What a user is shown: the terminal's summary and progress bar, and the page on one graph."""
