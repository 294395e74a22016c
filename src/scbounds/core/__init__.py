"""The kernel. Certificates trust this package.

It draws the rows, hands each voter a copy of its own, counts the errors and adds up the prior.
A search may do as it likes, since nothing that it computed reaches a bound but voters and weights.
"""
