#!/usr/bin/python3
"""A plugin that moves a loop that carries no dependence to the inside of its nest, and vectorizes it.

    PYTHONPATH=plugins/python polly-go -load-plugin=parallel_innermost.py -passes='parallel-innermost<lanes=8>' in.ll
"""

import pollygo
from pollygo import Edit, Option, Remark


def carrying_loops(job: pollygo.ScopJob, statement: str) -> set[int]:
    """Returns the depths of the loops that may be the first to part two dependent instances."""
    loops = set()
    for dependence in job.dependences():
        if dependence.source.statement == dependence.sink.statement == statement:
            for depth, distance in enumerate(dependence.distances):
                if not distance.HasField("max") or distance.max > 0:
                    loops.add(depth)
                if distance.HasField("min") and distance.min > 0:
                    break
    return loops


def parallel_innermost(job: pollygo.ScopJob) -> None:
    statement = job.deepest()
    depths = range(job.nesting(statement))
    carrying = carrying_loops(job, statement)
    reason = "every loop carries a dependence"
    for depth in reversed([d for d in depths if d not in carrying]):
        order = [d for d in depths if d != depth] + [depth]
        marks = {"parallel": True, "vector": int(job.options["lanes"])}
        try:
            job.edit(
                Edit(statement=statement, interchange={"order": order}),
                Edit(statement=statement, depth=depths[-1], mark=marks),
            )
        except pollygo.Illegal as refusal:
            reason = str(refusal)
            continue
        job.remark(Remark.KIND_PASSED, f"the loops now run in the order {order}, the last in vectors")
        job.scop.counts["parallel-innermost.vectorized"] += 1
        return
    job.remark(Remark.KIND_MISSED, reason)


if __name__ == "__main__":
    lanes = Option(name="lanes", doc="iterations per vector", type=Option.TYPE_NUMBER, default_value="4")
    doc = "move a parallel loop to the inside, and vectorize it"
    pollygo.serve(pollygo.scop_pass("parallel-innermost", doc, parallel_innermost, [lanes]))
