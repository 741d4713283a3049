"""Serves passes to the polly-go that started this program."""

import os
import sys
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import grpc

from pollygo.job import ScopJob
from pollygo.v1 import plugin_pb2

_ANY_SIZE = [("grpc.max_receive_message_length", -1), ("grpc.max_send_message_length", -1)]


@dataclass(frozen=True)
class Pass:
    """A pass in the protocol's own terms: `run` edits the unit of the request in place."""

    description: plugin_pb2.Pass
    run: Callable[[plugin_pb2.RunRequest], None]


def scop_pass(
    name: str,
    doc: str,
    work: Callable[[ScopJob], None],
    options: Sequence[plugin_pb2.Option] = (),
    default_after: str = "",
) -> Pass:
    """Returns a pass that works on each loop nest. One on which it raises stays as in the source."""

    def run(request: plugin_pb2.RunRequest) -> None:
        unit = request.unit
        failed = []
        with grpc.insecure_channel(request.host_address, _ANY_SIZE) as host:
            for i, scop in enumerate(unit.scops):
                remarks = len(unit.remarks)
                try:
                    work(ScopJob(request, scop, host))
                except Exception:
                    del unit.remarks[remarks:]
                    unit.failures.add(location=scop.location, message=traceback.format_exc().rstrip())
                    failed.append(i)
        for i in reversed(failed):
            del unit.scops[i]

    description = plugin_pb2.Pass(
        name=name, doc=doc, options=options, default_after=default_after, produces=plugin_pb2.Pass.PRODUCT_MODELS
    )
    return Pass(description, run)


def serve(*passes: Pass) -> None:
    """Offers the passes until polly-go ends this process."""
    if "POLLY_GO_PLUGIN" not in os.environ:
        sys.exit(f"This is a plugin: run polly-go -load-plugin={sys.argv[0]}")
    by_name = {p.description.name: p for p in passes}

    def describe(_request: bytes, _context: grpc.ServicerContext) -> bytes:
        return plugin_pb2.DescribeResponse(passes=[p.description for p in passes]).SerializeToString()

    def run(data: bytes, _context: grpc.ServicerContext) -> bytes:
        request = plugin_pb2.RunRequest.FromString(data)
        by_name[request.pass_name].run(request)
        request.unit.ClearField("module")
        return plugin_pb2.RunResponse(unit=request.unit).SerializeToString()

    calls = {"Describe": grpc.unary_unary_rpc_method_handler(describe), "Run": grpc.unary_unary_rpc_method_handler(run)}
    service = grpc.method_handlers_generic_handler("pollygo.v1.PluginService", calls)
    server = grpc.server(ThreadPoolExecutor(), [service], options=_ANY_SIZE)
    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], f"python{os.getpid()}")
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    print(f"1|1|unix|{socket}|grpc", flush=True)
    # polly-go reads stdout for the handshake alone, and passes on stderr.
    sys.stdout = sys.stderr
    server.wait_for_termination()
