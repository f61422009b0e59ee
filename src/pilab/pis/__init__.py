"""Turns a box of Raspberry Pis into a cluster that a class can use, and looks after it."""
