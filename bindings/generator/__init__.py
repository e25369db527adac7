"""Turns the operator table into each language's functions, docs and example tests."""
