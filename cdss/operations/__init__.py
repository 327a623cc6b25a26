"""What an operator needs: readiness, metrics, a doctor, backups, and the move to the hospital set-up."""
