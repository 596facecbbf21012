"""Battles, raids and rockets (SE-9 to SE-13), and the club conventions that run them by mail (SE-20)."""
