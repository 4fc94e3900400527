"""How work is run: compiled kernels, threads, sparse products, caching and limits."""
