from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("programme", "0002_search_index")]
    operations = [
        migrations.RenameField("summary", "heard", "items"),
        migrations.AddField("summary", "started_s", models.FloatField(default=0)),
    ]
