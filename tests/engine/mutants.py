"""Mutation testing: `python -m tests.engine.mutants [--survivors] FILE...`.

mutmut makes the mutants. Its own runner starts pytest anew for each, which costs more than these tests do. This one
forks, swaps one function's code and calls the tests that reach the changed statement.
"""

import ast
import gc
import importlib
import inspect
import json
import os
import re
import signal
import sys
from collections import Counter
from itertools import takewhile
from multiprocessing.sharedctypes import RawValue
from operator import eq
from pathlib import Path
from typing import NamedTuple

import libcst
import pytest
from libcst.metadata import MetadataWrapper, WhitespaceInclusivePositionProvider
from mutmut.mutation.file_mutation import create_mutations

from agui_fixture.engine.seen import reference

KILLED = Path(".mutants.json")
CPU_SECONDS = 10
RUNNING = RawValue("i")  # The child writes here which test it is in.


class Mutant(NamedTuple):
    name: str
    owner: str | None  # The class.
    function: str
    source: str  # Of the changed function.
    statement: ast.stmt
    is_wording: bool = False
    is_control: bool = False  # Each function is first swapped for itself, which no test may notice.


def mutants(path):
    # mutmut leaves a decorated function alone.
    source = re.sub(r"(?m)^( *)@(?!dataclass)", r"\1#", path.read_text())
    module, mutations, *_ = create_mutations(str(path), source)
    spans = MetadataWrapper(module, unsafe_skip_copy=True).resolve(WhitespaceInclusivePositionProvider)
    statements = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
    lines, controlled = source.splitlines(keepends=True), set()
    for mutation in mutations:
        node = mutation.original_node
        start, end = spans[node].start, spans[node].end
        around = [each for each in statements if each.lineno <= start.line <= each.end_lineno]
        function = next((each for each in around if isinstance(each, ast.FunctionDef)), None)
        if function is None:
            continue
        owner = around[0].name if isinstance(around[0], ast.ClassDef) else None
        before = f"class {owner}:\n" if owner else ""
        before += "".join(lines[function.lineno - 1 : start.line - 1]) + lines[start.line - 1][: start.column]
        after = lines[end.line - 1][end.column :] + "".join(lines[end.line : function.end_lineno])
        old, new = module.code_for_node(node), module.code_for_node(mutation.mutated_node)
        if function not in controlled:
            controlled.add(function)
            yield Mutant("", owner, function.name, before + old + after, function, is_control=True)
        name = f"{function.name}: {change(before + old + after, before + new + after)}"
        is_wording = isinstance(node, libcst.SimpleString) and " " in old.strip("\"' ")
        yield Mutant(name, owner, function.name, before + new + after, around[-1], is_wording)


def shared(old, new):
    return len(list(takewhile(bool, map(eq, old, new))))


def change(old, new):
    old, new = " ".join(old.split()), " ".join(new.split())
    head = shared(old, new)
    tail = shared(old[head:][::-1], new[head:][::-1])
    removed, added = (text[head : len(text) - tail][:60] for text in (old, new))
    return f"{old[:head][-40:]}«{removed} → {added}»{old[len(old) - tail :][:25]}"


def function_in(namespace, mutant):
    found = vars(namespace[mutant.owner])[mutant.function] if mutant.owner else namespace[mutant.function]
    return inspect.unwrap(getattr(found, "fget", None) or getattr(found, "func", found))


def call(test):
    test.obj(**(test.callspec.params if hasattr(test, "callspec") else {}))


def lines_run_by(test, files):
    reached = set()

    def trace(frame, event, arg):
        reached.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    sys.settrace(lambda frame, event, arg: trace(frame, event, arg) if frame.f_code.co_filename in files else None)
    call(test)
    sys.settrace(None)
    # What was learnt from a healthy run has to be learnt again by the next test, and by each mutant.
    reference.learnt.cache_clear()
    reference._showing.cache_clear()
    return reached


def killer(tests, namespace, mutant):
    """The first test that fails or never ends. A child runs them, since a mutant may spoil a shared case."""
    exec(mutant.source, scope := dict(namespace))
    original, changed = function_in(namespace, mutant), function_in(scope, mutant)
    RUNNING.value = -1
    if pid := os.fork():
        return tests[RUNNING.value] if os.waitpid(pid, 0)[1] else None
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
        original.__code__, original.__defaults__ = changed.__code__, changed.__defaults__
        for test in tests:
            RUNNING.value += 1
            call(test)
        os._exit(0)
    finally:
        os._exit(1)


class Runner:
    def __init__(self, paths, only_survivors):
        self.paths, self.only_survivors = paths, only_survivors

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            return None
        self.tests = [test for test in session.items if not hasattr(test.obj, "hypothesis")]
        files = {str(path.resolve()) for path in self.paths}
        self.reached = {test: lines_run_by(test, files) for test in self.tests}
        gc.freeze()
        saved, total = json.loads(KILLED.read_text()) if KILLED.exists() else {}, Counter()
        for path in self.paths:
            made = list(mutants(path))
            chosen = [each for each in made if not self.only_survivors or each.name not in saved.get(str(path), ())]
            survivors = list(self.survivors(path, chosen))
            for each in (each for each in survivors if not each.is_wording):
                print(f"{path.name}:{each.statement.lineno} {each.name}", flush=True)
            total["mutants"] += sum(not each.is_control for each in made)
            total["survivors"] += len(survivors)
            total["of them inside a sentence, and not listed"] += sum(each.is_wording for each in survivors)
            saved[str(path)] = sorted({each.name for each in made if each.name} - {each.name for each in survivors})
            KILLED.write_text(json.dumps(saved, indent=1))
        print(", ".join(f"{count} {what}" for what, count in total.items()))
        return True

    def survivors(self, path, chosen):
        module = importlib.import_module(".".join(path.with_suffix("").parts[1:]).removesuffix(".__init__"))
        for mutant in chosen:
            lines = {(module.__file__, at) for at in range(mutant.statement.lineno, mutant.statement.end_lineno + 1)}
            relevant = [test for test in self.tests if not lines.isdisjoint(self.reached[test])]
            test = killer(relevant, vars(module), mutant)
            if mutant.is_control:
                assert test is None, f"{test.nodeid} fails with no change to {mutant.function}."
            elif test:
                self.tests.insert(0, self.tests.pop(self.tests.index(test)))  # It will probably kill the next one too.
            else:
                yield mutant


if __name__ == "__main__":
    runner = Runner([Path(each) for each in sys.argv[1:] if each != "--survivors"], "--survivors" in sys.argv)
    sys.exit(pytest.main(["tests/engine", "-qq", "-s", "--assert=plain"], plugins=[runner]))
