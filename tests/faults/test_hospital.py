from benchmarks.faults.deadly_file import deadly_file
from benchmarks.faults.kinds import HOSPITAL
from benchmarks.faults.site import open_site
from tests.faults.nurse import survives_each_fault


def test_the_hospital_loses_nothing_to_any_fault_and_a_deadly_file_fails_alone(require, quiet_room, tmp_path):
    for program in ("postgres", "redis-server"):
        require(program)
    with open_site(tmp_path, embedded=False, CDSS_WEB_PROCESSES="1") as site:
        with deadly_file(site):
            survives_each_fault(site, HOSPITAL, quiet_room)
        assert site.violations == []
