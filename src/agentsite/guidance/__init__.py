"""The files that tell agents what to do: instructions, memory, skills and permission rules."""
