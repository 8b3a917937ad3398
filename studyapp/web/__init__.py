"""Thin views: each parses, authorises, calls one service and renders."""
