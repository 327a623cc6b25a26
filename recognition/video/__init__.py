"""Pictures from files and cameras, one a second. No torch: a web process checks frames with it."""
