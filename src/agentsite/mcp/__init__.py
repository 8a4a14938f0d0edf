"""The MCP server. Only this package imports the SDK, which is an optional extra."""
