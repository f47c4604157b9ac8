"""The errors that users see. The command line prints them without a traceback and exits 2."""


class MdscheckError(Exception):
    """The run could not be made. The message names the file, the place and the cause."""
