"""The rules file: its schema, and how it becomes the record that the engine reads."""
