"""Extension: any model, fitted on all rows, and certified through a surrogate."""
