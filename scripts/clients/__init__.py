"""Runs real agents against a scripted model, and checks how agentsite reads their logs."""
