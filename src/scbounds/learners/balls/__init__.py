"""What the learners on balls share: rules, neighbours and the greedy search."""
