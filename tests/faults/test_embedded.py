from benchmarks.faults.kinds import EMBEDDED
from benchmarks.faults.site import open_site
from tests.faults.nurse import survives_each_fault


def test_the_embedded_server_loses_nothing_to_a_kill_or_a_full_disk(quiet_room, tmp_path):
    with open_site(tmp_path, embedded=True) as site:
        survives_each_fault(site, EMBEDDED, quiet_room)
