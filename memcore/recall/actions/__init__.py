"""What a tool call gets: a refusal before it runs, or the entries that it calls for afterwards."""
