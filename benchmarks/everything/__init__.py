"""Times every page, route, socket message and command, on a site and on one ten times its size."""
