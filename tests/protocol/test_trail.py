from operator import itemgetter

from hypothesis import given, settings
from hypothesis import strategies as st

from cdss.protocol.trail import BLOCK, Trail

lengths = st.integers(0, 3 * BLOCK) | st.sampled_from([BLOCK, 2 * BLOCK])
places = st.integers(-4 * BLOCK, 4 * BLOCK) | st.none()


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(lengths, lengths, lengths, places, places)
def test_a_trail_reads_like_a_list_and_outlasts_those_made_from_it(length, kept, more, start, stop):
    items, others = [[n // 2] for n in range(length)], [[n] for n in range(more)]
    trail, kept = Trail(items), min(kept, length)
    changed, expected = trail.cut(kept).plus(*others), items[:kept] + others
    assert [changed[at] for at in range(-len(changed), len(changed))] == expected * 2
    assert changed[start:stop] == expected[start:stop]
    assert changed.shared_with(trail) == trail.shared_with(changed) == kept
    late = [more // 2, "late"]
    assert trail.placed(late, itemgetter(0)) == sorted([*items, late], key=itemgetter(0))
    assert list(trail) == items
