"""Orders: their forms, and reading them from text. Nothing here looks at where units stand."""
