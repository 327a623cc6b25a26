from django.dispatch import Signal

# Wake-up calls, sent once a change is committed. The database is the truth, so a lost one only delays.
# Sent with `case_id`, `bay_id` and, if only its log has grown, `seq`.
case_changed = Signal()
# Sent with `queue`.
job_requested = Signal()

# These are sent inside the transaction, under the case's lock, so what a receiver writes stands or falls with it.
# Sent with `case` and its new `events`, of which a case that has just started has none.
case_written = Signal()
# Sent with `case`, `start` and `end`: drop every copy of the words of that stretch.
words_erased = Signal()
# Sent with `case`, `start` and `end`: drop every copy of the sound and pictures of that stretch.
redacting = Signal()
# Sent with `case`, before it is deleted: drop whatever does not go with its rows and its folder.
erasing = Signal()
