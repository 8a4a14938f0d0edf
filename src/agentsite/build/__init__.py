"""The phases of a build, the workers that do them, and what is stale."""
