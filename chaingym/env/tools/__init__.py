"""How a tool is declared, and the tools that every task has."""
