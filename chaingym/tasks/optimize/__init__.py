"""The `optimize` track. A family is a folder KIND/NAME, whose `family.py` sets `PROBLEM`."""
