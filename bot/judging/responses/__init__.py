"""How members take what is said to them."""
