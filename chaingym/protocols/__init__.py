"""The built-in protocols. Each is a folder, which is found by its `protocol.py`."""
