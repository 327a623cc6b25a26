NO_SPEECH = "no speech was heard in the recording"


class UnreadableFileError(Exception):
    """A file that cannot be analysed. The message gives the cause; the caller adds the file's name."""


class NoSoundError(UnreadableFileError):
    """A recording with nothing to hear. It may still have a picture."""


class OverLimitError(UnreadableFileError):
    """A file past one of the stated limits."""


class ModelUnavailableError(Exception):
    """A model could not be fetched or loaded. The message says which, and what to do."""


class GpuMemoryError(ModelUnavailableError):
    """The GPU has no room for even the smallest piece of work."""
