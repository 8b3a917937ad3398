"""The full-text index over `Note.terms`.

SQLite drops a table's triggers when a migration rebuilds it: such a migration must run TRIGGERS again.
"""

from typing import Any

from django.db import migrations

TABLE = "CREATE VIRTUAL TABLE studyapp_note_search USING fts5(terms, content='studyapp_note', content_rowid='id', tokenize='ascii', detail='none', columnsize=0)"
ADD = "INSERT INTO studyapp_note_search (rowid, terms) VALUES (new.id, new.terms);"
REMOVE = "INSERT INTO studyapp_note_search (studyapp_note_search, rowid, terms) VALUES ('delete', old.id, old.terms);"
TRIGGERS = [
    f"CREATE TRIGGER note_added AFTER INSERT ON studyapp_note BEGIN {ADD} END",
    f"CREATE TRIGGER note_removed AFTER DELETE ON studyapp_note BEGIN {REMOVE} END",
    f"CREATE TRIGGER note_changed AFTER UPDATE OF terms ON studyapp_note BEGIN {REMOVE} {ADD} END",
]
GIN = "CREATE INDEX studyapp_note_search ON studyapp_note USING gin (array_to_tsvector(string_to_array(terms, ' ')))"


def make_index(apps: Any, editor: Any) -> None:
    for statement in [TABLE, *TRIGGERS] if editor.connection.vendor == "sqlite" else [GIN]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("studyapp", "0001_initial")]
    operations = [migrations.RunPython(make_index)]
