"""Every way in which entries, and the projects that hold them, are changed."""
