"""The errors that users see. The command line prints them without a traceback and exits 2."""


class MdscheckError(Exception):
    """The run could not be made. The message names the file, the place and the cause."""


def describe(error: Exception) -> str:
    """An unexpected exception in one line, with the last place in mdscheck's own code that it passed."""
    from pathlib import Path  # not before `python -m mdscheck` has taken the user's folder off the path

    package, place, frame = Path(__file__).parent, "", error.__traceback__
    while frame:
        file = Path(frame.tb_frame.f_code.co_filename)
        if file.is_relative_to(package):
            place = f" at {file.relative_to(package).as_posix()}:{frame.tb_lineno}"
        frame = frame.tb_next
    first_line = str(error).partition("\n")[0]
    return f"{type(error).__name__}{place}: {first_line}"
