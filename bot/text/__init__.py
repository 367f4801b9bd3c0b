"""What the bot says: posts, and the catalogues that they are worded from."""
