"""The tokens that tasks name, and the tasks that need nothing else: payments, approvals and permits."""
