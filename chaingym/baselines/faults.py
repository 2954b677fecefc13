"""Decides whether the model or its provider is to blame when an API ends a conversation with an error."""

import re

# The server could not parse what the model wrote, or will not take it back as history.
_MALFORMED = re.compile(
    r"(failed to parse|error parsing) (tool call|input)|tool_use_failed|expected [\w-]+ format|XML syntax error"
    r"|malformed_function_call|unexpected_tool_call|tool_calls\[\d+\]\.function\.name|input\[\d+\]\.name|tool_use\.name",
    re.IGNORECASE,
)
_FULL_CONTEXT = re.compile(
    r"context.?(length|window|size|overflow)|(prompt|input) is too long|prompt_too_long|maximum model length"
    r"|too many (input )?tokens(?!,? (per|please))|request_too_large|input token count .{0,20}exceeds"
    r"|(payload|entity|content) too large|string_above_max_length",
    re.IGNORECASE,
)
# The reply ran past its limit, or was refused or filtered.
_STOPPED = re.compile(
    r"reason: max_output_tokens|output token maximum|content.?(filter|policy|management)|usage polic|invalid_prompt"
    r"|(cyber|bio|misalignment)_policy|prohibited_content|safeguards|flagged|\brefusal(?!['\"])",
    re.IGNORECASE,
)
# Some APIs give these the status of a bad request.
_THE_ACCOUNTS = re.compile(
    r"credit balance|quota|billing|usage limit|rate.?limit|api.?key|account|organi[sz]ation", re.IGNORECASE
)


def is_full_context(error: str) -> bool:
    """Tell whether the error says that the conversation no longer fits in the model's context."""
    return bool(_FULL_CONTEXT.search(error))


def is_models_doing(error: str, status: int | None = None, spoke: bool = False) -> bool:
    """Tell whether the error shows something that the model did. If so the episode is graded, and else `unscored`.

    Until the model has spoken, a request holds only our prompt and the user's settings, so its refusal says nothing
    of the model.
    """
    if status in (401, 402, 404, 429):
        return False
    if _MALFORMED.search(error):
        return True
    refused = status is not None and 400 <= status < 500
    if refused and (not spoke or _THE_ACCOUNTS.search(error)):
        return False
    return bool(_STOPPED.search(error)) or (spoke and is_full_context(error))
