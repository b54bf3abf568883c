"""Simulations that measure how often the package's intervals and tests are wrong."""
