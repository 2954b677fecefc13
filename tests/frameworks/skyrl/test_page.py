from examples import ROOT, examples, run_example


@examples(ROOT / "docs" / "skyrl.md")
def test_example(code, tmp_path):
    run_example(code, tmp_path)
