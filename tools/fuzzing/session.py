"""Runs libFuzzer on one target. Its input is a list of choices, which edit a valid file."""

import random
import resource
import shutil
import sys
import traceback
import warnings
from pathlib import Path

import atheris
from atheris.import_hook import HookManager

# As atheris.instrument_imports, but without its tracing of comparisons, which leaks their results.
with HookManager({"posecue"}, set(), enable_loader_override=True, trace_dataflow=False):
    from fuzzing.annotation_targets import AnnotationTarget
    from fuzzing.choices import Choices
    from fuzzing.model_targets import ClipModelTarget, DetectorModelTarget

_ADDRESS_SPACE_BYTES = 3 << 30
_LIMITS = ("-rss_limit_mb=1500", "-timeout=30", "-max_len=96", "-len_control=0")
# libFuzzer changes its inputs in small steps, so it needs many different ones to start from.
_FIRST_INPUTS = 500


def keep_finding(error: Exception, case: Path, findings: Path) -> None:
    """One for each line that raises, so that the search can go on past it."""
    frames = traceback.extract_tb(error.__traceback__)
    last = [frame for frame in frames if "/posecue/" in frame.filename] or frames
    folder = findings / f"{type(error).__name__}-{Path(last[-1].filename).stem}-{last[-1].lineno}"
    if not folder.exists():
        shutil.copytree(case, folder)
        (folder / "traceback.txt").write_text(
            "".join(traceback.format_exception(error)), "utf-8", "replace"
        )


def main(name: str, folder: Path, seconds: str) -> None:
    case, corpus = folder / "case", folder / "corpus"
    case.mkdir(exist_ok=True)
    corpus.mkdir(exist_ok=True)
    for number in range(_FIRST_INPUTS):
        (corpus / f"random-{number}").write_bytes(random.randbytes(64))
    models = {"detector-model": DetectorModelTarget, "clip-model": ClipModelTarget}
    target = models[name](case) if name in models else AnnotationTarget(case, name)

    def try_one(data: bytes) -> None:
        target.write(Choices(data))
        try:
            # A user would see NumPy's warning of an overflow.
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                target.use()
        except Exception as error:
            keep_finding(error, case, folder / "findings")

    resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE_BYTES, _ADDRESS_SPACE_BYTES))
    options = [*_LIMITS, f"-max_total_time={seconds}", f"-artifact_prefix={folder}/findings/"]
    atheris.Setup([name, str(corpus), *options], try_one)
    atheris.Fuzz()


main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
