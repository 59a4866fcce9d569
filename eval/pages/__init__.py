"""Figures for people to read: pages, charts and spreadsheets."""
