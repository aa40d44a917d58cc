"""Renders one side's view as text, HTML, SVG and PNG."""
