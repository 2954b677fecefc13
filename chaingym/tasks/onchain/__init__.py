"""The track `execute`: how a goal becomes a task, and the families that span protocols."""
