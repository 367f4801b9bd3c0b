"""What words show without the model: laughter, emoji, vocatives and listed terms."""
