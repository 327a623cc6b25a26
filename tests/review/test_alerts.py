from tests.logs import Log, order
from tests.programme.cases import stored
from tests.review.cases import Desk


def test_an_alert_names_its_cause_and_never_clears_after_the_case_has_stopped(reviewer):
    log = Log().hear(10, order("txa", 1, "g"), phase="primary", gcs=14).hear(60, gcs=10)
    desk = Desk(reviewer, stored(log.hear(150, order("txa", 1, "g"))))
    (fall,), (unanswered,) = desk.alerts("gcs_drop"), desk.alerts("order_unanswered")
    assert fall["summary"] == "GCS 14, GCS 10."
    assert (unanswered["summary"], unanswered["end"]) == ("Tranexamic acid 1 g. Not heard: an answer.", None)
