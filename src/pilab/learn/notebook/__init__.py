"""What runs in the kernel of a lesson's notebook."""
