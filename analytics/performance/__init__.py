"""What is slow, rather than broken."""
