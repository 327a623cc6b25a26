"""Times the case list, search and the dashboard on a large site."""
