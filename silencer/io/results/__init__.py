"""A result as tables, graphs and files that users carry back into their own data."""
