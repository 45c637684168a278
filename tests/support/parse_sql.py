"""Parses the script on standard input with a parser that we did not write, and prints how many statements it has."""

import re
import sys


def parse_sql_server(statements: list[str]) -> None:
    import sqlglot

    # sqlglot takes procedural statements for opaque commands, which would prove nothing.
    for statement in statements:
        for parsed in sqlglot.parse(statement, read="tsql"):
            is_procedural = re.match(r"(EXEC|IF|CREATE TRIGGER)\b", statement.strip())
            if isinstance(parsed, sqlglot.exp.Command) and not is_procedural:
                sys.exit(f"not understood: {statement}")


def parse_google(statements: list[str], dialect: str) -> None:
    from zetasql.api import Parser
    from zetasql.types import LanguageFeature, LanguageOptions

    options = LanguageOptions.maximum_features()
    if dialect == "spanner":
        options.enabled_language_features.append(LanguageFeature.FEATURE_SPANNER_LEGACY_DDL)
        # Spanner has NOT NULL before a default or a formula, and this parser after it.
        statements = [
            re.sub(r"NOT NULL ((?:DEFAULT|AS) .*?)(,?)$", r"\1 NOT NULL\2", it, flags=re.MULTILINE) for it in statements
        ]
    parser = Parser(options)
    for statement in statements:
        try:
            parser.parse_statement(statement)
        except Exception as error:  # noqa: BLE001
            sys.exit(f"{error}\n{statement}")


def main(dialect: str) -> None:
    statements = [statement for statement in re.split(r";\n(?:GO\n)?", sys.stdin.read()) if statement.strip()]
    if dialect == "sqlserver":
        parse_sql_server(statements)
    else:
        parse_google(statements, dialect)
    print(len(statements))


main(sys.argv[1])
