"""Renders tables and plots as CSV, Markdown, LaTeX, SVG, PDF and HTML. It knows no study."""
