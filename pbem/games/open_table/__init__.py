"""Dice and sealed orders for any game that the players keep on their own tables."""
