"""What the bot shows, built from the catalogues and free of any platform."""
