"""Notices from the reported token counts that a server has silently cut the conversation short.

Ollama answers a prompt that is too long for its context as if nothing were wrong. It drops the oldest messages but
the system's, so the task goes first. If that is not enough, it cuts the tokens to the context's size or half of it.

No tokenizer is at hand, so a count can only raise a suspicion. The tool loop settles it by asking again with a few more
words in the task: a server that reads the task counts them.
"""

from chaingym.baselines.apis import Json

SMALLEST_CONTEXT = 1024
OLLAMAS_DEFAULT_CONTEXT = 4096
MOST_CHARS_PER_TOKEN = 8
PADDING = "\n\nThat is the whole of the request."


def is_suspect(count: int, previous: int, added_chars: int, is_ollama: bool) -> bool:
    """Tell whether a prompt of `count` tokens may have been cut.

    The `previous` prompt had that many tokens, or 0 if there was none, and `added_chars` characters came since.
    """
    if count >= SMALLEST_CONTEXT and (count + 4) % SMALLEST_CONTEXT <= 8:
        return True  # Contexts have round sizes, and so have the prompts that were cut to fit.
    if not previous:
        return False
    grew_too_little = count - previous < added_chars / MOST_CHARS_PER_TOKEN
    if is_ollama:
        # A short task can go and leave no mark on the count, so look whenever a usual size may have been passed.
        context = max(OLLAMAS_DEFAULT_CONTEXT, 1 << count.bit_length())
        return grew_too_little or previous + added_chars > context
    # A server that always reports the same count tells us nothing.
    return grew_too_little and previous >= SMALLEST_CONTEXT and count != previous


def padded(history: list[Json]) -> list[Json]:
    """Return the history with a few more words in the task, which is the first message from the user."""
    task = next(each for each in history if each.get("role") == "user")
    return [each | {"content": each["content"] + PADDING} if each is task else each for each in history]


def saw_padding(count: int, padded_count: int) -> bool:
    """Tell whether the prompt grew by as many tokens as the padding could add."""
    return 0 < padded_count - count <= len(PADDING)
