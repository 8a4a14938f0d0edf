"""What readers share, and what is done with their results."""
