"""How far a case has come: from speech, and with a site's own watcher from the picture and the sound too."""
