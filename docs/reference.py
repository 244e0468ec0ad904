"""Print the command or the Python reference from help texts and docstrings.

python docs/reference.py commands > docs/commands.md
python docs/reference.py python > docs/python.md
"""

import ast
import inspect
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import polyseme
import polyseme.charts
from polyseme.cli import app

# Users get these from other calls, and seldom look inside.
_BRIEF = (
    "FastTagger", "Labelled", "MemberTagger", "MetaSenses", "NeuralTagger", "Report", "SenseTagger",
    "Shard", "WordVectors",
)  # fmt: skip
# The manual explains these, so only their summaries are repeated.
_EXPLAINED = {
    "corpora.md": ("build_index",),
    "dot-types.md": ("distill", "DotType", "train"),
    "explorer.md": ("Decisions", "serve"),
    "induction.md": ("induce", "InducedTagger"),
    "jobs/replicate.md": ("evaluate_alternations", "evaluate_senses"),
    "models.md": ("load_inventory",),
    "nouns.md": ("list_alternations", "match_nouns", "profile"),
    "spaces.md": ("Contexts", "export_spaces"),
    "usage.md": ("compare_shares", "rates", "shares", "tag_index"),
}
# Members that the library's own parts call.
_PLUMBING = {
    "by_lower_case", "counts", "has_english_wordnet", "is_bundled", "lemmas_of", "mask",
    "plural_rows", "readers_of", "record", "require_language", "spellings", "worded",
}  # fmt: skip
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


class _Option(NamedTuple):
    name: str
    meaning: str
    required: bool

    @property
    def label(self) -> str:
        return f"`{self.name}`" + " (required)" * self.required


def commands() -> Iterator[str]:
    found = dict(_commands(app, "polyseme"))
    options = {name: list(_options(function)) for name, function in found.items()}
    uses = Counter(option for own in options.values() for option in own)
    # A name that has several meanings is shared in its commonest, and explained in place otherwise.
    shared: dict[str, _Option] = {}
    for option, count in uses.most_common():
        if count > 2 and option.name.startswith("-"):
            shared.setdefault(option.name, option)
    yield "## Shared options"
    yield 'Each command names those that it takes after "Also".'
    yield "\n".join(f"- `{name}` {shared[name].meaning}" for name in sorted(shared))
    for name, function in found.items():
        own = [option for option in options[name] if option not in shared.values()]
        also = [option.label for option in options[name] if option not in own]
        yield f"## {name}"
        yield (inspect.getdoc(function) or "").partition("\n\n")[0]
        lines = [f"- {option.label} {option.meaning}" for option in own]
        yield "\n".join(lines + [f"- Also {', '.join(also)}."] * bool(also))


def _commands(group: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for command in group.registered_commands:
        name = command.name or command.callback.__name__.replace("_", "-")
        yield f"{prefix} {name}", command.callback
    for inner in group.registered_groups:
        named = isinstance(inner.name, str)
        yield from _commands(inner.typer_instance, f"{prefix} {inner.name}" if named else prefix)


def _options(function: Any) -> Iterator[_Option]:
    hints = get_type_hints(function, include_extras=True)
    for parameter in inspect.signature(function).parameters.values():
        yield _option(parameter, hints[parameter.name])


def _option(parameter: inspect.Parameter, hint: Any) -> _Option:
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
    required = default is parameter.empty
    if not (required or default is None or default is False):
        meaning += f" Default: {'on' if default is True else default}."
    return _Option(name, meaning.strip(), required)


def python() -> Iterator[str]:
    yield "Each name is in `polyseme`. `help()` has its types, more detail and an example."
    yield "Most arguments are named after the [options of a command](commands.md)."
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
    see = [f"[More]({page})." for page, names in _EXPLAINED.items() if node.name in names]
    paragraphs = _prose(node).split("\n\n")
    yield from paragraphs[:1] + see if see or node.name in _BRIEF else paragraphs
    if isinstance(node, ast.ClassDef) and node.name not in _BRIEF:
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
        elif isinstance(member, ast.FunctionDef) and member.name not in _PLUMBING:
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
