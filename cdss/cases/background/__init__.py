"""The queue of background work: its jobs, how they are declared, and who is there to run them."""
