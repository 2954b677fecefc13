"""The two stages of training, and the test between them."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer
from trl.chat_template_utils import get_training_chat_template, qwen3_template, supports_tool_calling

from chaingym.baselines.curve.plan import Curve, Plan, Point, Rollout, Tally
from chaingym.baselines.demonstrations import rows
from chaingym.env.options import Options
from chaingym.env.sampling import Mix
from chaingym.errors import UsageError
from chaingym.harness_adapters.trl import dataset_rows, environment_factory

_NO_THINKING = {"enable_thinking": False}  # the references have none to learn from
_IGNORED = -100  # the label of a token that has no loss
_MICRO_BATCH = 2


def load_tokenizer(name: str) -> Any:
    """Load a model's tokenizer. If its ChatML template has no tool calls, give it one that has."""
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    if not supports_tool_calling(tokenizer):
        if tokenizer.eos_token != "<|im_end|>":
            raise UsageError(f"The chat template of {name} has no tool calls, and is not ChatML. Choose another model.")
        tokenizer.chat_template = files(__package__).joinpath("tools.jinja").read_text(encoding="utf-8")
        tokenizer.response_template = qwen3_template  # it parses the same <tool_call> tags
    return tokenizer


def encode(row: dict[str, Any], tokenizer: Any, tools: list[Any], max_tokens: int) -> dict[str, list[int]]:
    """Tokenize a trajectory as far as a rollout could follow it, with a loss on the assistant's tokens alone."""
    for message in row["messages"]:
        for call in message.get("tool_calls", []):  # templates take objects, where servers take JSON text
            call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    encoded = tokenizer.apply_chat_template(
        row["messages"],
        tools=tools,
        chat_template=get_training_chat_template(tokenizer),
        return_assistant_tokens_mask=True,
        **_NO_THINKING,
    )
    ids, own = encoded["input_ids"], encoded["assistant_masks"]
    end = 1 + max(index for index in range(len(ids))[: own.index(1) + max_tokens] if own[index])
    return {"input_ids": ids[:end], "labels": [ids[index] if own[index] else _IGNORED for index in range(end)]}


def _logged(trainer: Any, key: str) -> list[float]:
    return [entry[key] for entry in trainer.state.log_history if key in entry]


class _Trainer(GRPOTrainer):  # type: ignore[misc]
    def test(self, stage: str, seed: int) -> list[Rollout]:
        """Play one rollout of each held-out episode, sampled as in training."""
        set_seed(seed)
        self.played: list[dict[str, Any]] = []
        self.evaluate()
        return [Rollout(stage=stage, **played) for played in self.played]

    def prediction_step(self, model: Any, inputs: Any, *_: Any, **__: Any) -> tuple[None, None, None]:
        """Keep the rollouts and skip their loss, which would take another pass of the model."""
        self._prepare_inputs(inputs)
        for row, environment, messages in zip(inputs, self.environments, self.conversations, strict=True):
            reward = environment.get_reward()
            self.played.append({"task": row["task"], "seed": row["seed"], "reward": reward, "messages": messages})
        return None, None, None

    def _calculate_rewards(self, inputs: Any, prompts: Any, completions: Any, *rest: Any) -> Any:
        self.conversations = [prompt + completion for prompt, completion in zip(prompts, completions, strict=True)]
        return super()._calculate_rewards(inputs, prompts, completions, *rest)

    def _generate_single_turn(self, *arguments: Any, **named: Any) -> Any:
        """Under one autocast the weights are cast once a turn, and not once a token."""
        with self.accelerator.autocast():
            return super()._generate_single_turn(*arguments, **named)

    def compute_loss(self, model: Any, inputs: Any, *arguments: Any, **named: Any) -> Any:
        """Rollouts of a group that all passed, or all failed, have no gradient, so the model need not see them."""
        if not inputs["advantages"].any():
            return torch.zeros((), device=self.accelerator.device, requires_grad=True)
        return super().compute_loss(model, inputs, *arguments, **named)


def _tallies(rollouts: Iterable[Rollout]) -> dict[str, Tally]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    for rollout in rollouts:
        tally = tallies[rollout.task]
        tally.passed += rollout.reward == 1
        tally.failed += rollout.reward == 0
        tally.unscored += rollout.reward is None
    return dict(sorted(tallies.items()))


def run(plan: Plan, out: Path) -> Iterator[Curve]:
    """Yield the curve so far after each test, and leave the held-out rollouts and the trained model in `out`."""
    started, curve, options = time.monotonic(), Curve(plan=plan), Options.of(tools=plan.tools)
    train, test = Mix(tasks=plan.tasks), Mix(tasks=plan.tasks, split="test")
    solved = list(islice(rows(train, options, 2 * plan.seed, solutions=True), plan.warm_steps * plan.warm_batch))
    prompts = dataset_rows(train, plan.grpo_steps * plan.groups, 2 * plan.seed + 1, options)
    held_out = dataset_rows(test, plan.test_episodes, plan.seed, options)
    tokenizer = load_tokenizer(plan.model)
    # The arithmetic is in bfloat16. Weights kept in it would round small updates away.
    model = AutoModelForCausalLM.from_pretrained(plan.model, dtype=torch.float32)
    on_cpu = not torch.accelerator.is_available()

    def settings(steps: int, batch: int, rate: float) -> dict[str, Any]:
        micro = _MICRO_BATCH if batch % _MICRO_BATCH == 0 and not on_cpu else 1
        return {
            "output_dir": str(out),
            "max_steps": steps,
            "per_device_train_batch_size": micro,
            "gradient_accumulation_steps": batch // micro,
            "learning_rate": rate,
            "bf16": True,
            "use_cpu": on_cpu,
            "activation_checkpointing": not on_cpu,
            "logging_steps": 1,
            "save_strategy": "no",
            "report_to": "none",
            "seed": plan.seed,
        }

    def grpo() -> _Trainer:
        config = GRPOConfig(
            **settings(plan.grpo_steps, plan.groups * plan.group_size, plan.grpo_rate),
            num_generations=plan.group_size,
            num_generations_eval=1,
            per_device_eval_batch_size=32,
            max_completion_length=plan.max_tokens,
            max_tool_calling_iterations=plan.turns,
            generation_kwargs={"max_new_tokens": min(plan.turn_tokens, plan.max_tokens)},
            chat_template_kwargs=_NO_THINKING,
        )
        return _Trainer(
            model,
            args=config,
            processing_class=tokenizer,
            train_dataset=Dataset.from_list(prompts),
            eval_dataset=Dataset.from_list(held_out),
            environment_factory=environment_factory(options),
        )

    def measure(stage: str, trainer: _Trainer) -> Curve:
        rollouts = trainer.test(stage, plan.seed)
        with (out / "rollouts.jsonl").open("a", encoding="utf-8") as file:
            file.writelines(rollout.model_dump_json() + "\n" for rollout in rollouts)
        curve.points.append(Point(stage=stage, tasks=_tallies(rollouts), seconds=round(time.monotonic() - started)))
        return curve

    trainer = grpo()
    yield measure("untrained", trainer)

    # The trainer's own tools, so that both stages render the same prompt.
    examples = Dataset.from_list([encode(row, tokenizer, trainer.tools, plan.max_tokens) for row in solved])
    config = SFTConfig(**settings(plan.warm_steps, plan.warm_batch, plan.warm_rate), warmup_steps=0.1, max_length=None)
    trainer = SFTTrainer(model, args=config, processing_class=tokenizer, train_dataset=examples)
    trainer.train()
    curve.warm_losses = _logged(trainer, "loss")
    trainer = grpo()
    yield measure("after the warm start", trainer)

    trainer.train()
    curve.grpo_rewards = _logged(trainer, "reward")
    trainer.save_model(str(out / "model"))
    yield measure("after GRPO", trainer)
