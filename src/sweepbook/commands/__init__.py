"""What Sweepbook does, from top to bottom. The command line and Python callers both start here."""
