"""Posts, built from the catalogues and from data that is handed in. No view runs a query."""
