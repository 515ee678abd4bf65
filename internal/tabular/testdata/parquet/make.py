"""Writes the files in this folder. Needs pandas, pyarrow, fastparquet and duckdb."""
import datetime
import decimal
import subprocess

import numpy
import pandas
import pyarrow as pa
import pyarrow.parquet as pq

NOON = datetime.datetime(2020, 1, 2, 12, 0, 1, 500)
types = pa.table({
    "small": pa.array([-1, None], pa.int8()),
    "big": pa.array([2**64 - 1, 0], pa.uint64()),
    "ratio": [float("nan"), -1e300],
    "half": numpy.array([0.5, 2**-24], "float16"),
    "price": pa.array([decimal.Decimal("-1.50"), None], pa.decimal128(9, 2)),
    "day": [datetime.date(1969, 12, 31), None],
    "clock": [NOON.time(), None],
    "at": pa.array([NOON, None], pa.timestamp("us", "Asia/Seoul")),
    "took": pa.array([1500, None], pa.duration("ms")),
    "hash": [b"\x81\x01", b""],
    "nothing": pa.nulls(2),
    "grid": [[[1, None], [], None], None],
    "game": [{"id": 7, "moves": [{"x": 1, "at": [2]}, None]}, None],
    "extra": pa.array([[("a", b"\xff"), ("b", None)], []], pa.map_(pa.string(), pa.binary())),
})
pq.write_table(types, "types.parquet", write_statistics=False)

common = types.select(["small", "big", "price", "day", "hash", "grid", "game", "extra"])
pq.write_table(common, "pyarrow.parquet", write_statistics=False)
subprocess.run(["duckdb", "-c", """
    copy (from 'pyarrow.parquet') to 'duckdb.parquet';
    copy (select (i % 2 * 4000000000 - 2000000000 + i)::int wide, (i * i - 50)::int narrow from range(100) t(i))
        to 'deltas.parquet' (parquet_version V2)"""], check=True)

level = pandas.Categorical(["hard", "easy", "hard"], ["easy", "mid", "hard", "expert"], ordered=True)
pandas.DataFrame({"level": level}, pandas.RangeIndex(10, 4, -2, name="game")).to_parquet("frame.parquet", row_group_size=2)

padded = pandas.DataFrame({"name": pandas.Series(["a", "", ""], dtype=object), "at": [NOON] * 3}).astype({"at": "datetime64[ns]"})
padded.to_parquet("fastparquet.parquet", engine="fastparquet", times="int96")
pandas.DataFrame({"took": pandas.to_timedelta([108000, -1.5], unit="s")}).to_parquet("timedelta.parquet", engine="fastparquet")
