from django.apps import AppConfig


class TeachingConfig(AppConfig):
    name = "cdss.teaching"

    def ready(self) -> None:
        from cdss.cases.signals import erasing, words_erased
        from cdss.review.signals import review_changed
        from cdss.teaching import examples, tasks

        words_erased.connect(examples.withdraw)
        review_changed.connect(tasks.measure_soon)
        erasing.connect(tasks.measure_soon)
