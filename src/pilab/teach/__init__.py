"""The site, the class view and the offline bundle."""
