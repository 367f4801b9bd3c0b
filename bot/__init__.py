"""The running bot, its simulator and its command line."""
