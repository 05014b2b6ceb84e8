"""Where in the buildings nodes fail and are down."""
