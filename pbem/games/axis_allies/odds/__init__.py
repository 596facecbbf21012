"""Exact odds: a battle's fire plan, summed over every way that the dice can fall.

`attrition`, `hits`, `rounds` and `endings` need numpy, so the rest import them only when odds are wanted.
"""
