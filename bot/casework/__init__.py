"""How cases are opened and settled, and the tasks that follow from that."""
