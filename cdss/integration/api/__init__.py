"""The routes for bedside actions, charts, webhooks and monitors."""
