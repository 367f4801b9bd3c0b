"""What an operator does beside the running bot: checks, backups and keys."""
