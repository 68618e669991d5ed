"""Verifies trees by their definitions, for any assignment. Nothing here can grow or prune one."""
