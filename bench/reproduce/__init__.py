"""Rebuilds the tables of Song and Shi (2018) and of Kiela, Hill and Clark (2015).

Each text, model and score is a frozen description whose ``repr`` names it in the cache. So tables
share the runs that they have in common, and a stopped job loses only the run that it was in.
"""
