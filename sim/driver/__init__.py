"""Runs the compiled core: compiling and caching, playing, halting, threads and Dask."""
