"""This package's own trees. Rows and seed fix them to the last bit, under any library version.

Only sums, products and quotients are used, in a fixed order. Model files depend on every detail
here, so a change needs a new edition of the menu or of the rules.
"""
