"""Take means of the results, and typeset them as Markdown and LaTeX."""
