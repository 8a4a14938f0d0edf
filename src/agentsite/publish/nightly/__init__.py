"""What `init` writes so that a site stays current: a local schedule and a hosted workflow."""
