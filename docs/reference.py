"""Print the command or the Python reference from help texts and docstrings.

python docs/reference.py commands > docs/commands.md
python docs/reference.py python > docs/python.md
"""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterator
from typing import Any, get_args, get_origin, get_type_hints

import polyseme
import polyseme.charts
from polyseme.cli import app

# Users get these from other calls, and seldom look inside.
_BRIEF = (
    "FastTagger", "Labelled", "MemberTagger", "MetaSenses", "NeuralTagger", "Report", "SenseTagger",
    "Shard", "WordVectors",
)  # fmt: skip
_SECTIONS = {
    "alternations": "Nouns and models",
    "readings": "Mentions",
    "corpus": "Corpora",
    "lexicon": "Wordnets and dot types",
    "space": "Contexts and vectors",
    "evaluation": "Evaluation",
    "charts": "Charts",
    "tables": "Tables and the rest",
}


def commands(group: Any = app, prefix: str = "polyseme") -> Iterator[str]:
    for command in group.registered_commands:
        function = command.callback
        hints = get_type_hints(function, include_extras=True)
        rows = [
            _option(parameter, hints[parameter.name])
            for parameter in inspect.signature(function).parameters.values()
        ]
        yield f"## {prefix} {command.name or function.__name__.replace('_', '-')}"
        yield inspect.getdoc(function) or ""
        yield "\n".join(["| Argument | Default | Meaning |", "| --- | --- | --- |", *rows])
    for inner in group.registered_groups:
        named = isinstance(inner.name, str)
        yield from commands(inner.typer_instance, f"{prefix} {inner.name}" if named else prefix)


def _option(parameter: inspect.Parameter, hint: Any) -> str:
    kind, info = get_args(hint)
    flags = [flag for flag in (info.default, *(info.param_decls or ())) if isinstance(flag, str)]
    if type(info).__name__ == "ArgumentInfo":
        name = parameter.name.upper() + "..." * ("list" in str(kind))
    else:
        name = ", ".join(flags) or f"--{parameter.name.replace('_', '-')}"
    choices = [
        choice
        for part in (kind, *get_args(kind))
        if "Literal" in str(get_origin(part))
        for choice in get_args(part)
    ]
    meaning = (info.help or "") + (f" One of {', '.join(choices)}." if choices else "")
    default = parameter.default
    shown = (
        "required"
        if default is parameter.empty
        else ""
        if default is None or default is False
        else default
    )
    return f"| `{name}` | {shown} | {meaning.replace('|', '/').strip()} |"


def python() -> Iterator[str]:
    yield "Each name is in `polyseme`. `help()` has its types, more detail and an example."
    sections: dict[str, list[str]] = {title: [] for title in _SECTIONS.values()}
    for package in (polyseme, polyseme.charts):
        for name in sorted(package.__all__, key=str.lower):
            if inspect.isfunction(item := getattr(package, name)) or isinstance(item, type):
                [node] = ast.parse(textwrap.dedent(inspect.getsource(item))).body
                title = _SECTIONS.get(item.__module__.split(".")[1], _SECTIONS["tables"])
                sections[title].append("\n".join(filter(None, _entry(node, package))))
    for title, entries in sections.items():
        yield from (f"## {title}", *entries)


def _entry(node: ast.FunctionDef | ast.ClassDef, package: Any) -> Iterator[str]:
    prefix = "charts." * (package is polyseme.charts)
    if isinstance(node, ast.FunctionDef):
        yield f"**{prefix}{node.name}**`{_signature(node)}`"
    else:
        yield f"**{node.name}**"
    if node.name in _BRIEF:
        yield _prose(node).partition("\n\n")[0]
        return
    yield _prose(node).replace("\n\n", "\n")
    if isinstance(node, ast.ClassDef):
        yield from _members(node)


def _prose(node: ast.FunctionDef | ast.ClassDef) -> str:
    """Examples are left to `help()`."""
    return (ast.get_docstring(node) or "").partition(">>>")[0].strip()


def _members(node: ast.ClassDef) -> Iterator[str]:
    """Fields, properties and methods that need no explaining share a line."""
    plain, explained = [], []
    for member in node.body:
        if isinstance(member, ast.AnnAssign):
            plain.append(ast.unparse(member.target))
        elif isinstance(member, ast.FunctionDef):
            is_property = any("property" in ast.unparse(each) for each in member.decorator_list)
            name = node.name if member.name == "__init__" else member.name
            called = name if is_property else name + _signature(member)
            if summary := " ".join(_prose(member).partition("\n\n")[0].split()):
                explained += [f"- `{called}` {summary}"] * (name[0] != "_")
            else:
                plain.append(called)
    if public := [f"`{name}`" for name in plain if name[0] != "_"]:
        yield f"- {', '.join(public)}"
    yield from explained


def _signature(node: ast.FunctionDef) -> str:
    node.args.args = [each for each in node.args.args if each.arg not in ("self", "cls")]
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"({ast.unparse(node.args)})"


if __name__ == "__main__":
    title, parts = {"commands": ("Commands", commands), "python": ("Python reference", python)}[
        sys.argv[1]
    ]
    sys.stdout.reconfigure(encoding="utf-8")
    print("\n\n".join(filter(None, [f"# {title}", *parts()])))
