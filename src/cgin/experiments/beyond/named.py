"""Completion when it is known who is missing."""

EXPERIMENTS = ()
