"""Making a course of your own, and checking that it works."""
