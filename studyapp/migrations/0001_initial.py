import uuid

import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import studyapp.models.account


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("username", models.CharField(max_length=150)),
                ("address", models.CharField(max_length=64)),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Invite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(default=studyapp.models.account.new_token, max_length=40, unique=True),
                ),
                ("expires", models.DateTimeField()),
                ("places", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Learner",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined"),
                ),
                ("key", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("new_per_day", models.PositiveIntegerField(default=20)),
                ("reviews_per_day", models.PositiveIntegerField(default=200)),
                ("retention", models.FloatField(default=0.9)),
                ("learning_steps", models.CharField(blank=True, default="1m 10m", max_length=60)),
                ("relearning_steps", models.CharField(blank=True, default="10m", max_length=60)),
                ("parameters", models.JSONField(default=list)),
                ("previous_parameters", models.JSONField(blank=True, null=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Deck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                ("description", models.TextField(blank=True)),
                ("front_language", models.CharField(blank=True, max_length=20)),
                ("back_language", models.CharField(blank=True, max_length=20)),
                ("source", models.CharField(blank=True, max_length=500)),
                ("chapter", models.CharField(blank=True, max_length=100)),
                ("chapter_version", models.CharField(blank=True, max_length=64)),
                ("library_version", models.CharField(blank=True, max_length=64)),
                ("shared", models.BooleanField(default=False)),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "bin_of",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bins",
                        to="studyapp.deck",
                    ),
                ),
                ("followers", models.ManyToManyField(related_name="followed", to=settings.AUTH_USER_MODEL)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exam",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("day", models.DateField()),
                ("readiness", models.FloatField(default=0)),
                ("decks", models.ManyToManyField(related_name="exams", to="studyapp.deck")),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exams",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Listening",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("voice", models.CharField(blank=True, max_length=300)),
                ("speed", models.FloatField(default=1.0)),
                (
                    "auto_read",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Never"),
                            ("questions", "Questions"),
                            ("answers", "Answers"),
                            ("both", "Questions and answers"),
                        ],
                        max_length=10,
                    ),
                ),
                ("think_seconds", models.PositiveSmallIntegerField(default=5)),
                (
                    "learner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listening",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MockExam",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("questions", models.JSONField(default=list)),
                ("answers", models.JSONField(default=dict)),
                ("grades", models.JSONField(default=dict)),
                ("minutes", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("score", models.FloatField(default=0)),
                ("waiting", models.PositiveSmallIntegerField(default=0)),
                (
                    "learner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mock_exams",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("front", models.TextField()),
                ("back", models.TextField(blank=True)),
                ("hint", models.TextField(blank=True)),
                ("markup", models.CharField(default="markdown", max_length=10)),
                ("kind", models.CharField(default="basic", max_length=10)),
                ("custom", models.JSONField(blank=True, null=True)),
                ("spoken_front", models.TextField(blank=True)),
                ("spoken_back", models.TextField(blank=True)),
                ("tags", models.TextField(blank=True)),
                ("skill", models.CharField(blank=True, db_index=True, max_length=60)),
                ("terms", models.TextField(blank=True)),
                ("uid", models.CharField(blank=True, max_length=200)),
                ("source", models.CharField(blank=True, max_length=500)),
                ("source_file", models.CharField(blank=True, max_length=255)),
                ("original", models.JSONField(blank=True, null=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("concept", models.CharField(blank=True, db_index=True, max_length=60)),
                (
                    "linked",
                    models.CharField(
                        blank=True,
                        choices=[("", "Automatically"), ("author", "By Author"), ("learner", "By Learner")],
                        max_length=10,
                    ),
                ),
                ("flags", models.JSONField(blank=True, null=True)),
                ("dismissed", models.JSONField(blank=True, null=True)),
                (
                    "deck",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="studyapp.deck"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Card",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ordinal", models.PositiveSmallIntegerField(default=0)),
                ("position", models.BigIntegerField()),
                (
                    "deck",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cards",
                        to="studyapp.deck",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cards",
                        to="studyapp.note",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Plan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.PositiveIntegerField(default=30)),
                (
                    "unit",
                    models.CharField(
                        choices=[("minutes", "minutes"), ("answers", "answers")],
                        default="minutes",
                        max_length=10,
                    ),
                ),
                ("weekdays_off", models.JSONField(default=list)),
                ("dates_off", models.JSONField(default=list)),
                ("day", models.DateField(null=True)),
                ("decks", models.JSONField(default=list)),
                ("cards", models.PositiveIntegerField(default=0)),
                ("budget", models.PositiveIntegerField(default=0)),
                ("new_cost", models.FloatField(default=1)),
                (
                    "learner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plan",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField(default=uuid.uuid4)),
                ("event", models.SmallIntegerField(default=0)),
                ("at", models.DateTimeField()),
                ("day", models.DateField()),
                ("rating", models.SmallIntegerField(default=0)),
                ("duration_ms", models.PositiveIntegerField(default=0)),
                ("hints", models.PositiveSmallIntegerField(default=0)),
                ("undone", models.BooleanField(default=False)),
                ("was", models.SmallIntegerField(default=0)),
                ("predicted", models.FloatField(null=True)),
                ("late", models.BooleanField(db_default=False, default=False)),
                ("phase", models.SmallIntegerField()),
                ("step", models.SmallIntegerField()),
                ("due", models.DateTimeField(null=True)),
                ("stability", models.FloatField(null=True)),
                ("difficulty", models.FloatField(null=True)),
                (
                    "card",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="studyapp.card",
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CardState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.BigIntegerField()),
                ("phase", models.SmallIntegerField(default=0)),
                ("step", models.SmallIntegerField(default=0)),
                ("due", models.DateTimeField(null=True)),
                ("stability", models.FloatField(null=True)),
                ("difficulty", models.FloatField(null=True)),
                ("last_day", models.DateField(null=True)),
                ("reps", models.PositiveIntegerField(default=0)),
                ("lapses", models.PositiveIntegerField(default=0)),
                ("version", models.PositiveIntegerField(default=0)),
                ("suspended", models.BooleanField(default=False)),
                ("buried_on", models.DateField(null=True)),
                ("plan_rank", models.PositiveIntegerField(null=True)),
                (
                    "card",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="states",
                        to="studyapp.card",
                    ),
                ),
                (
                    "learner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "deck",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="states",
                        to="studyapp.deck",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["learner", "phase", "due", "position", "deck", "suspended", "buried_on"],
                        name="studyapp_ca_learner_5cac25_idx",
                    ),
                    models.Index(
                        fields=["deck", "learner", "phase", "due", "position", "suspended", "buried_on"],
                        name="studyapp_ca_deck_id_7c93ad_idx",
                    ),
                    models.Index(
                        condition=models.Q(("plan_rank__isnull", False)),
                        fields=["learner", "plan_rank"],
                        name="planned_cards",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("card", "learner"), name="one_state_per_card")
                ],
            },
        ),
        migrations.CreateModel(
            name="Media",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(db_index=True, max_length=80)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("owner", "name"), name="one_media_per_name")],
            },
        ),
        migrations.AddIndex(
            model_name="card",
            index=models.Index(fields=["deck", "position"], name="studyapp_ca_deck_id_21fd85_idx"),
        ),
        migrations.AddConstraint(
            model_name="card",
            constraint=models.UniqueConstraint(fields=("note", "ordinal"), name="one_card_per_ordinal"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                fields=["learner", "day", "event", "undone"], name="studyapp_re_learner_3de53a_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(fields=("learner", "key"), name="one_review_per_key"),
        ),
    ]
