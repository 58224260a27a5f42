"""One file for each kind of host."""

from grader.sandbox.host import Host


def host_kind(*, sandbox: bool) -> type[Host]:
    """Each is imported only when chosen, since the time before a fork server starts is added to every run."""
    if sandbox:
        from grader.sandbox.hosts.forking import ForkingHost

        return ForkingHost
    from grader.sandbox.hosts.unconfined import UnconfinedHost

    return UnconfinedHost
