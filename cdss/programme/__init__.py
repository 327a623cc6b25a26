"""All cases together: the list, search, the dashboard, reports and exports."""
