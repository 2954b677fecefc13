"""Deposits and debts in any lending protocol, and the goals of supplying, withdrawing, borrowing and repaying."""
