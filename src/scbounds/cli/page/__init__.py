"""The page of one model, and the tables and sentences that it shares with the terminal."""
