"""Rust crates as codebases."""
