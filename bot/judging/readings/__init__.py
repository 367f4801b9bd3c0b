"""What a message means, and whom it is aimed at, given the messages before it."""
