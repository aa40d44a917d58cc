"""Holds the site's mail settings and stored mail, which both the features and the mail door read."""
