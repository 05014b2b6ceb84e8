"""How often each decision is wrong under each habit of real fleets."""
