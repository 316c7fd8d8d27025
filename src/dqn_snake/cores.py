"""How many cores this process may use."""

from loky import cpu_count


def usable_cores() -> int:
    """A batch job or a container may be given only some of the machine's cores."""
    return cpu_count()


def physical_cores() -> int:
    """The same, without hyper-threads, which add little to matrix products."""
    return cpu_count(only_physical_cores=True)
