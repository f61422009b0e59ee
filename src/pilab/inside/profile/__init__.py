"""What runs inside each measured process."""
