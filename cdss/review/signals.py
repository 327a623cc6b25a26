from django.dispatch import Signal

# Both are sent with `case`, inside the transaction and under the case's lock.
# Its review's state, a verdict, a comment or a follow-up has changed.
review_changed = Signal()
# A reviewer has signed it off, perhaps not for the first time.
signed_off = Signal()
