"""Runs that people watch: rooms, their scheduler and their messages."""
