"""Small pieces of wording that the index and the report share."""


def counted(number: int, noun: str) -> str:
    """Write a number with its noun, as in "1 task" or "2 tasks"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def shortened(text: str, most: int) -> str:
    """Cut the middle out of a long text. The end of a name or a command tells it from others, so more of that stays."""
    if len(text) <= most:
        return text
    head = most // 4
    return f"{text[:head]}…{text[head + 1 - most :]}"
