"""What a site with accounts needs beside Django's own users and sessions."""

import secrets

from django.db import models


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Invite(models.Model):
    """A link with which anyone can make an account, until it expires or its places are taken."""

    token = models.CharField(max_length=40, unique=True, default=new_token)
    expires = models.DateTimeField()
    places = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Invitation until {self.expires}"


class Attempt(models.Model):
    """A sign-in that has not succeeded. In the database, so that every process counts it."""

    username = models.CharField(max_length=150)
    address = models.CharField(max_length=64)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.username} at {self.at}"
