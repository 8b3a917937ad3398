"""The real `studyapp` command, on a data folder of its own."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing


class Site:
    def __init__(self, folder, **environment):
        self.folder = folder
        self.environment = os.environ | {"STUDYAPP_DATA_DIR": str(folder), "DATABASE_URL": ""} | environment
        self.process, self.port = None, 0

    def command(self, *words):
        command = [sys.executable, "-m", "studyapp", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=300)

    def start(self):
        """On the same port as before, where it ran before."""
        command = [sys.executable, "-m", "studyapp", "--no-browser", "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)
        self.url, self.port = re.search(r"(http://\S+:(\d+))/", self.process.stdout.readline()).groups()
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.folder / "studyapp.sqlite3")) as database:
            return database.execute(sql, values).fetchall()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
