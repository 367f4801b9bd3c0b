"""The shipped model's recipe."""
