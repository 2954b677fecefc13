"""`python -m chaingym.baselines.curve`."""

import argparse
import os
from pathlib import Path

from pydantic import ValidationError

from chaingym.baselines.curve.plan import Plan
from chaingym.env.options import explain
from chaingym.errors import InfrastructureError, UsageError


def main() -> None:
    """Read the plan from the command line, train, and write the curve after each stage."""
    parser = argparse.ArgumentParser(
        "python -m chaingym.baselines.curve",
        description="Warm-start a model, run GRPO, and plot the held-out pass rate before and after each.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("out", type=Path, help="a new folder, for curve.json, curve.png, rollouts.jsonl and the model")
    for name, field in Plan.model_fields.items():
        parser.add_argument(f"--{name.replace('_', '-')}", default=field.default, help=field.description)
    given = vars(parser.parse_args())
    out = given.pop("out")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # or TRL reports each trainer that it makes
    try:
        plan = Plan(**given)
        out.mkdir(parents=True, exist_ok=True)
        if any(out.iterdir()):
            raise UsageError(f"{out} is not empty. Name a new folder.")
        from chaingym.baselines.curve.plot import plot, table
        from chaingym.baselines.curve.train import run

        for curve in run(plan, out):
            (out / "curve.json").write_text(curve.model_dump_json(indent=1) + "\n", encoding="utf-8")
            plot(curve, out / "curve.png")
            print(table(curve), flush=True)
    except ValidationError as error:
        parser.error(explain(error))
    except ModuleNotFoundError as error:
        parser.exit(2, f"{error}. Install chaingym with its `trl` extra.\n")
    except (UsageError, InfrastructureError, OSError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
