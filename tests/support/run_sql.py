"""Runs SQL in DuckDB or Spark: a script on each line of standard input, as JSON, and its last rows or its error on each line out."""

import json
import sys
import tempfile
from collections.abc import Callable

Rows = list[list[object]]


def duckdb_runner(_folder: str) -> Callable[[str], Rows]:
    import duckdb

    connection = duckdb.connect()
    return lambda script: [list(row) for row in connection.execute(script).fetchall()]


def spark_runner(folder: str) -> Callable[[str], Rows]:
    from pyspark.sql import SparkSession

    settings = {
        "spark.sql.warehouse.dir": folder,
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        # A zone other than UTC, on which nothing may depend.
        "spark.sql.session.timeZone": "America/St_Johns",
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    return lambda script: [[list(row) for row in session.sql(it).collect()] for it in script.split(";") if it.strip()][
        -1
    ]


with tempfile.TemporaryDirectory() as scratch:
    run = {"duckdb": duckdb_runner, "spark": spark_runner}[sys.argv[1]](scratch)
    for line in sys.stdin:
        try:
            answer = {"rows": run(json.loads(line))}
        except Exception as error:  # noqa: BLE001
            answer = {"error": str(error)[:3000]}
        print(json.dumps(answer, default=str), flush=True)
