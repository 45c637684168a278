"""Times DuckDB on all cores, once it has started. The SQL is on standard input, as JSON."""

import json
import sys
import time

import duckdb

connection, script = duckdb.connect(), json.load(sys.stdin)
connection.execute("SET enable_progress_bar = false")
start = time.perf_counter()
counts = connection.execute(script).fetchone()
print(json.dumps({"milliseconds": (time.perf_counter() - start) * 1000, "counts": counts}))
