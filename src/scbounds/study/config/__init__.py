"""Read and check the workflow's config, with the learners, bounds and tables that it adds."""
