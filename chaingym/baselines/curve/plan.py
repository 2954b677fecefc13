"""What a run of the learning curve is given, and what it finds."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt


class Plan(BaseModel):
    """The settings of a training run. Each field is a flag of the command."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # Apache-licensed, trained to call tools in a format that TRL parses, and small enough to tune whole on one GPU.
    model: str = Field(default="Qwen/Qwen3-1.7B", description="a name on the Hugging Face Hub, or a folder")
    tasks: str = Field(default="send-eth,wrap-eth,send-token,approve-token", description="ids and tracks")
    tools: str = Field(default="lookup,send_transaction", description="besides submit")
    max_tokens: PositiveInt = Field(default=2048, description="after the prompt; then the episode is graded as it is")
    turn_tokens: PositiveInt = Field(default=512, description="in one turn of the model")
    turns: PositiveInt = Field(default=8, description="turns whose calls are played; then it is graded as it is")
    test_episodes: PositiveInt = Field(default=200, description="held-out episodes for each point")
    warm_steps: PositiveInt = Field(default=32, description="supervised steps")
    warm_batch: PositiveInt = Field(default=8, description="trajectories in each, all new")
    warm_rate: PositiveFloat = Field(default=1e-5, description="their peak learning rate")
    grpo_steps: PositiveInt = Field(default=100, description="GRPO steps")
    groups: PositiveInt = Field(default=4, description="prompts in each, all new")
    group_size: int = Field(default=8, ge=2, description="rollouts of each prompt")
    grpo_rate: PositiveFloat = Field(default=1e-6, description="GRPO's peak learning rate")
    seed: int = Field(default=0, ge=0, lt=2**31, description="for the episodes drawn and the sampling")


class Rollout(BaseModel):
    """A held-out episode as the model played it."""

    version: int = 1
    stage: str
    task: str
    seed: int
    reward: float | None
    messages: list[dict[str, Any]]


class Tally(BaseModel):
    """How the held-out episodes of one task ended."""

    passed: int = 0
    failed: int = 0
    unscored: int = 0

    @property
    def scored(self) -> int:
        """How many episodes passed or failed."""
        return self.passed + self.failed


class Point(BaseModel):
    """The held-out results after one stage of training."""

    stage: str
    tasks: dict[str, Tally]
    seconds: int  # since the run started

    @property
    def passed(self) -> int:
        """How many episodes passed, over all tasks."""
        return sum(tally.passed for tally in self.tasks.values())

    @property
    def scored(self) -> int:
        """How many episodes passed or failed, over all tasks."""
        return sum(tally.scored for tally in self.tasks.values())


class Curve(BaseModel):
    """All that a run has measured so far, as `curve.json` stores it."""

    version: int = 1
    plan: Plan
    points: list[Point] = []
    warm_losses: list[float] = []  # by step
    grpo_rewards: list[float] = []  # by step, on training seeds
