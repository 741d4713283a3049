"""Makes a Python program a plugin of polly-go. It needs only grpcio and protobuf.

    def swap(job: pollygo.ScopJob) -> None:
        job.edit(pollygo.Edit(statement=job.deepest(), interchange={"order": [1, 0]}))

    pollygo.serve(pollygo.scop_pass("swap", "interchange the two outer loops", swap))

The messages of the protocol are in the modules of pollygo.v1.
"""

from pollygo.job import HostError, Illegal, ScopJob
from pollygo.server import Pass, scop_pass, serve
from pollygo.v1.host_pb2 import Edit
from pollygo.v1.plugin_pb2 import Option
from pollygo.v1.remark_pb2 import Remark

__all__ = ["Edit", "HostError", "Illegal", "Option", "Pass", "Remark", "ScopJob", "scop_pass", "serve"]
