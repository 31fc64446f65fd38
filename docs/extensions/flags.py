"""The directive ``flags``, which lists every command's flags from their declarations."""

import argparse
import inspect

from docutils import nodes
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

import ct2vec
from ct2vec.cli._main import COMMANDS, _examples, _parser
from ct2vec.cli._train_flags import SECTIONS

logger = logging.getLogger(__name__)
KEYWORDS = inspect.signature(ct2vec.train).parameters


class Flags(SphinxDirective):
    def run(self):
        parts = {"ct2vec-train": self._train()}
        parts |= {f"ct2vec {name}": self._subcommand(name) for name in COMMANDS}
        return [
            nodes.section("", nodes.title(text=title), *content, ids=[nodes.make_id(title)])
            for title, content in parts.items()
        ]

    def _train(self):
        parts = []
        for title, flags in SECTIONS.items():
            rows = [
                (
                    f"-{flag.name} {flag.value}",
                    flag.help + "; may repeat" * flag.repeats,
                    nodes.literal(text=flag.key) if flag.key in KEYWORDS else "",
                )
                for flag in flags
            ]
            parts.append(nodes.rubric(text=title[0].upper() + title[1:]))
            parts.append(self._table(["Flag", "Meaning", "In Python"], rows))
        return parts

    def _subcommand(self, name):
        parser = _parser(name)
        formatter = parser._get_formatter()
        rows = [
            (
                formatter._format_action_invocation(action),
                action.help and action.help % vars(action),
            )
            for action in parser._actions
            if action.help != argparse.SUPPRESS and action.dest != "help"
        ]
        example = _examples(name)
        return [
            nodes.literal_block(example, example, language="sh"),
            self._table(["Argument", "Meaning"], rows),
        ]

    def _table(self, headings, rows):
        def row(cells):
            contents = (nodes.Text(cell) if isinstance(cell, str) else cell for cell in cells)
            return nodes.row("", *(nodes.entry("", nodes.paragraph("", "", c)) for c in contents))

        body = nodes.tbody()
        for flag, meaning, *rest in rows:
            if not meaning:
                logger.warning(f"{flag} has no help", location=self.get_location())
            body += row([nodes.literal(text=flag), meaning or "", *rest])
        columns = [nodes.colspec(colwidth=1) for _ in headings]
        head = nodes.thead("", row(headings))
        group = nodes.tgroup("", *columns, head, body, cols=len(headings))
        return nodes.table("", group, classes=["colwidths-auto"])


def require_every_command(app, page, source):
    for name in COMMANDS if page == "reference/commands" else ():
        if f"`{name}`" not in source[0]:
            logger.warning(f"the command {name} is missing", location=page)


def setup(app):
    app.add_directive("flags", Flags)
    app.connect("source-read", require_every_command)
