"""Teaching a site's model: the job, the child process that trains, and putting the result in use."""
