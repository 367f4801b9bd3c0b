"""`python -m bot` is `rifq`."""

from bot.cli import main

main()
