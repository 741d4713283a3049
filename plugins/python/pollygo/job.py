"""One run of a pass on one loop nest, with the services of polly-go."""

from collections.abc import Mapping
from typing import Optional, TypeVar

import grpc
from google.protobuf.message import Message

from pollygo.v1 import host_pb2, model_pb2, plugin_pb2, remark_pb2

Reply = TypeVar("Reply", bound=Message)


class HostError(Exception):
    """polly-go could not do what was asked."""


class Illegal(HostError):
    """polly-go would refuse the model."""


class ScopJob:
    """The pass edits `scop` in place, directly or through the methods."""

    def __init__(self, request: plugin_pb2.RunRequest, scop: model_pb2.Scop, host: grpc.Channel) -> None:
        self.scop = scop
        self.unit = request.unit
        self.options: Mapping[str, str] = request.options
        self._run = request.run_id
        self._host = host

    def remark(self, kind: remark_pb2.Remark.Kind, message: str) -> None:
        """Tells the user something about the nest, under -remarks."""
        self.unit.remarks.add(kind=kind, location=self.scop.location, message=message)

    def nesting(self, statement: str) -> int:
        """Returns the number of loops around the statement's first leaf."""
        return _nesting(self.scop.schedule, statement) or 0

    def deepest(self) -> str:
        """Returns the name of the first of the most deeply nested statements."""
        return max((statement.name for statement in self.scop.statements), key=self.nesting, default="")

    def dependences(self) -> list[host_pb2.Dependence]:
        """Returns the pairs of instances that touch one cell, at least one of them writing."""
        request = host_pb2.DependencesRequest(run_id=self._run, scop=self.scop)
        return list(self._call("Dependences", request, host_pb2.DependencesResponse).dependences)

    def instances(self, parameters: Mapping[str, int]) -> list[host_pb2.InstanceCount]:
        """Returns how often each statement runs, given a value for each parameter by its name."""
        request = host_pb2.CountRequest(run_id=self._run, scop=self.scop, parameters=parameters)
        return list(self._call("Count", request, host_pb2.CountResponse).counts)

    def check(self) -> None:
        """Raises Illegal unless polly-go would accept the model as it is now."""
        self._check(self.scop)

    def edit(self, *edits: host_pb2.Edit) -> None:
        """Applies edits to the schedule, in turn. If it raises, the schedule stays as it was."""
        request = host_pb2.EditRequest(run_id=self._run, scop=self.scop, edits=edits)
        schedule = self._call("Edit", request, host_pb2.EditResponse).schedule
        request.scop.schedule.CopyFrom(schedule)
        self._check(request.scop)
        self.scop.schedule.CopyFrom(schedule)

    def plans(self, count: int) -> list[host_pb2.Plan]:
        """Returns up to count plans of the search, the one that polly-go would choose first."""
        request = host_pb2.PlansRequest(run_id=self._run, scop=self.scop, count=count)
        return list(self._call("Plans", request, host_pb2.PlansResponse).plans)

    def price(self, plan: str) -> host_pb2.Plan:
        """Returns what the cost model makes of the text of a plan, legal or not."""
        return self._follow(plan).plan

    def follow(self, plan: str) -> None:
        """Carries out a plan. If it raises, the model stays as it was."""
        followed = self._follow(plan).scop
        self._check(followed)
        self.scop.CopyFrom(followed)

    def _follow(self, plan: str) -> host_pb2.FollowResponse:
        request = host_pb2.FollowRequest(run_id=self._run, scop=self.scop, plan=plan)
        return self._call("Follow", request, host_pb2.FollowResponse)

    def _check(self, scop: model_pb2.Scop) -> None:
        reply = self._call("Check", host_pb2.CheckRequest(run_id=self._run, scop=scop), host_pb2.CheckResponse)
        if not reply.legal:
            raise Illegal(reply.reason)

    def _call(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        try:
            call = self._host.unary_unary(f"/pollygo.v1.HostService/{method}")
            return reply.FromString(call(request.SerializeToString()))
        except grpc.RpcError as error:
            raise HostError(error.details()) from None


def _nesting(node: model_pb2.Node, statement: str) -> Optional[int]:
    if node.HasField("leaf"):
        return 0 if node.leaf.statement == statement else None
    for child in node.children:
        loops = _nesting(child, statement)
        if loops is not None:
            return loops + node.HasField("loop")
    return None
