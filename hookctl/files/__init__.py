"""Reading: file trees, and documents whose values keep their positions."""
