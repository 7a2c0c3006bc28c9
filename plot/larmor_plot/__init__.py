"""Pictures of Larmor's results."""
