"""`python -m tests.installed PROGRAM` has an installed `studyapp` do the main job, away from the checkout."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from tests.site import Site, Visitor, grade


class Installed(Site):
    def words(self, *words):
        return [sys.argv[1], *map(str, words)]


with tempfile.TemporaryDirectory() as folder, Installed(Path(folder, "data")) as site:
    os.chdir(folder)
    Path("cards.csv").write_text("What does k-means minimise?,The sum of squared distances to the centres\n")
    (deck,) = json.loads(site.do("import", "cards.csv", "--json"))["decks"]
    site.do("say", "P(H|X)", "--out", "said.wav")
    visitor = Visitor(site.start().port).arrive()
    home = visitor.send("/").body.decode()
    assert "Data mining course" in home
    pages = [deck["url"], deck["cards"][0]["demo_url"], "/demos/", "/concepts/", "/practice/", "/progress/"]
    for address in [*pages, *re.findall(r'"(/(?:static/|plotly)[^"#]+)', home)]:
        assert visitor.send(address).status == 200, address
    assert visitor.sync(grade(1, 0)).status == 200
    assert site.query("select count(*) from studyapp_review") == [(1,)]
    visitor.close()
print("It imports, speaks, serves and stores a grade.")
