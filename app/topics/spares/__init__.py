"""How many spare racks, nodes and parts to hold."""
