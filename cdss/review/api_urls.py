from django.urls import include, path

from cdss.review.api import comments, corrections, follow_ups, judgements, media, reading

of_a_case = [
    path("review/", reading.CaseReview.as_view()),
    path("timeline/", reading.CaseTimeline.as_view()),
    path("checklist/", reading.Checklist.as_view()),
    path("corrections/", corrections.Corrections.as_view()),
    path("redactions/", corrections.Redactions.as_view()),
    path("reanalysis/", corrections.Reanalysis.as_view()),
    path("verdicts/", judgements.Verdicts.as_view()),
    path("sign-off/", judgements.SignOff.as_view()),
    path("comments/", comments.Comments.as_view()),
    path("comments/<uuid:comment_id>/", comments.OneComment.as_view()),
    path("follow-ups/", follow_ups.FollowUps.as_view()),
    path("follow-ups/<uuid:follow_up_id>/", follow_ups.OneFollowUp.as_view()),
    path("sound/", media.Sound.as_view()),
    path("waveform/", media.Waveform.as_view()),
    path("frames/", media.FrameTimes.as_view()),
    path("frame/", media.Frame.as_view()),
    path("recordings/<uuid:recording_id>/video/", media.Video.as_view()),
]
urlpatterns = [path("cases/<uuid:case_id>/", include(of_a_case))]
