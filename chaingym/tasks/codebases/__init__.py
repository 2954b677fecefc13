"""The tracks `restore` and `repair`, whose instances are cut from whole codebases and graded by their tests."""
