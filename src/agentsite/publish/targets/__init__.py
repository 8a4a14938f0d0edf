"""The places that `publish` sends to. Each is a `Target`, in a file of its own."""
