"""Either set-up, with its data on a small disk, and the other systems around it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.faults.bedside import Bedside
from benchmarks.faults.disk import SmallDisk
from benchmarks.faults.peers import Caller, Receiver
from benchmarks.hospital import Hospital
from benchmarks.server import CDSS, Server

UNUSED = ("media", "training", "monitors")


@dataclass
class Site:
    server: Server
    disk: SmallDisk
    receiver: Receiver
    stack: ExitStack
    violations: list[str] = field(default_factory=list)
    # The cases that were started by other means than `api`.
    other_cases: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.api = Caller(self.server, self.violations)
        self.stack.callback(self.api.closing.set)
        self.server.admin.post("/api/v1/webhooks/", json={"url": self.receiver.url}).raise_for_status()

    @property
    def hospital(self) -> Hospital:
        assert isinstance(self.server, Hospital)
        return self.server

    def new_tablet(self) -> Bedside:
        tablet = Bedside(self.server, self.server.new_bay(), self.violations)
        self.stack.callback(tablet.close)
        return tablet


@contextmanager
def open_site(folder: Path, embedded: bool, **environment: str) -> Iterator[Site]:
    """The logs are left in `folder`."""
    with ExitStack() as stack:
        disk = stack.enter_context(SmallDisk(data := folder / "data"))
        program = [*disk.prefix, *CDSS]
        server = (
            Server(data, program=program) if embedded else Hospital(data, environment, without=UNUSED, program=program)
        )
        yield Site(stack.enter_context(server), disk, stack.enter_context(Receiver()), stack)
