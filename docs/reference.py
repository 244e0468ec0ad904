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

# Exported for annotations. Users get these from other calls, and seldom look inside.
_BRIEF = (
    "FastTagger",
    "Labelled",
    "MemberTagger",
    "NeuralTagger",
    "Report",
    "Shard",
    "WordVectors",
)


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
    for package in (polyseme, polyseme.charts):
        for name in sorted(package.__all__, key=str.lower):
            if not (inspect.isfunction(item := getattr(package, name)) or isinstance(item, type)):
                continue
            [node] = ast.parse(textwrap.dedent(inspect.getsource(item))).body
            yield f"## {package.__name__}.{name}"
            if name in _BRIEF:
                yield _prose(node).partition("\n\n")[0]
                continue
            if isinstance(node, ast.FunctionDef):
                yield f"`{_signature(node)}`"
            yield _prose(node)
            if isinstance(node, ast.ClassDef):
                yield "\n".join(_members(node))


def _prose(node: ast.FunctionDef | ast.ClassDef) -> str:
    """Examples are left to `help()`."""
    return (ast.get_docstring(node) or "").partition(">>>")[0].strip()


def _members(node: ast.ClassDef) -> Iterator[str]:
    fields = [ast.unparse(member) for member in node.body if isinstance(member, ast.AnnAssign)]
    if public := [f"`{field.partition(' = ')[0]}`" for field in fields if field[0] != "_"]:
        yield f"- {', '.join(public)}"
    for member in node.body:
        if isinstance(member, ast.FunctionDef) and (
            member.name == "__init__" or member.name[0] != "_"
        ):
            is_property = any("property" in ast.unparse(each) for each in member.decorator_list)
            summary = " ".join(_prose(member).split())
            yield f"- `{member.name if is_property else _signature(member)}` {summary}".rstrip()


def _signature(node: ast.FunctionDef) -> str:
    node.args.args = [each for each in node.args.args if each.arg not in ("self", "cls")]
    return f"{node.name}({ast.unparse(node.args)}) -> {ast.unparse(node.returns)}"


if __name__ == "__main__":
    title, parts = {"commands": ("Commands", commands), "python": ("Python reference", python)}[
        sys.argv[1]
    ]
    sys.stdout.reconfigure(encoding="utf-8")
    print("\n\n".join(filter(None, [f"# {title}", *parts()])))
