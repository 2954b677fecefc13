import subprocess
import sys
from itertools import islice

import pytest
import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from chaingym import Episode, Mix, Options
from chaingym.baselines.curve.plan import Curve, Plan, Point, Rollout
from chaingym.baselines.curve.plot import plot, table
from chaingym.baselines.curve.train import _tallies, _Trainer, encode, load_tokenizer
from chaingym.baselines.demonstrations import rows
from chaingym.env.chat import opening_messages


@pytest.mark.parametrize("template", ["smollm2", "qwen3"])
def test_the_warm_start_learns_only_the_calls_that_fit(template, tiny_model):
    tokenizer = load_tokenizer(tiny_model(template))

    def learnt(max_tokens):
        (row,) = islice(rows(Mix(tasks="wrap-eth"), Options(), solutions=True), 1)
        labels = encode(row, tokenizer, row["tools"], max_tokens)["labels"]
        assert labels[-1] >= 0
        return tokenizer.decode([label for label in labels if label >= 0])

    whole = learnt(10_000)
    assert whole.count("<tool_call>") == 4  # two lookups, the deposit and `submit`
    assert whole.count("<|im_end|>") == 5  # the last turn has no call, which ends a rollout
    assert '"function": "deposit"' in whole and "Success" not in whole and "wallet" not in whole
    assert learnt(200).count("<tool_call>") == 1


def test_skipping_groups_with_equal_rewards_gives_the_same_update(tiny_model, tmp_path):
    folder = tiny_model("smollm2")

    def update(kind):
        config = GRPOConfig(
            tmp_path,
            max_steps=1,
            max_completion_length=4,
            num_generations=2,
            per_device_train_batch_size=1,
            gradient_accumulation_steps=4,
            learning_rate=1,
            optim="sgd",
            bf16=False,
            use_cpu=True,
            save_strategy="no",
        )
        prompts = Dataset.from_dict({"prompt": ["a", "b"]})
        trainer = kind(folder, lambda **_: [1.0, 1.0, 0.0, 1.0], args=config, train_dataset=prompts)
        before = trainer.model.lm_head.weight.detach().clone()
        trainer.train()
        return trainer.model.lm_head.weight.detach() - before

    expected = update(GRPOTrainer)
    assert expected.abs().max() > 1e-3
    torch.testing.assert_close(update(_Trainer), expected)


def test_each_family_is_counted_without_its_unscored_episodes(tmp_path):
    played = [("wrap-eth", 1), ("send-eth", 1), ("wrap-eth", 0), ("wrap-eth", None), ("nft-transfer", None)]
    tasks = _tallies(Rollout(stage="s", task=task, seed=0, reward=reward, messages=[]) for task, reward in played)
    curve = Curve(plan=Plan(), points=[Point(stage="s", tasks=tasks, seconds=0)])
    head, _, row = table(curve).splitlines()
    assert head.startswith("| stage | nft-transfer | send-eth | wrap-eth | all |")
    assert row == "| s | 0 of 0 | 1 of 1 | 1 of 2 | 2 of 3 | 67% | 21% to 94% |"
    plot(curve, tmp_path / "curve.png")


def test_two_steps_of_each_stage(tiny_model, tmp_path):
    def script(*arguments):
        command = [sys.executable, "-m", "chaingym.baselines.curve", tmp_path, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    assert "group_size: Input should be greater" in script("--group-size=1").stderr
    small = "--warm-steps=2 --warm-batch=2 --grpo-steps=2 --groups=1 --group-size=2 --test-episodes=3 --max-tokens=8"
    result = script("--model", tiny_model("smollm2"), *small.split())
    assert result.returncode == 0, result.stderr
    curve = Curve.model_validate_json((tmp_path / "curve.json").read_text())
    assert [(point.passed, point.scored) for point in curve.points] == [(0, 3)] * 3
    rollouts = [Rollout.model_validate_json(line) for line in (tmp_path / "rollouts.jsonl").read_bytes().splitlines()]
    assert [rollout.stage for rollout in rollouts[::3]] == [point.stage for point in curve.points]
    for first, last in zip(rollouts[:3], rollouts[6:], strict=True):
        episode = Episode(last.task, last.seed, tools=curve.plan.tools)
        opening = opening_messages(episode.request, episode.rules)
        assert first.messages[: len(opening)] == last.messages[: len(opening)] == opening
        assert last.messages[len(opening)]["role"] == "assistant" and last.reward == 0
    assert len(curve.warm_losses) == 2 and curve.grpo_rewards == [0, 0]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG") and (tmp_path / "model/config.json").exists()
    assert "is not empty" in script().stderr
