"""From users' files to tables, with warnings about whatever could void a certificate."""
