"""Plays deterministic AG-UI streams at a frontend and judges what its UI did."""
