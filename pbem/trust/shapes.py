"""Declares the fields of each kind of entry and opening. Every one is required, and no other is allowed."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

AUDIENCES = ("all", "a", "b", "ref")

Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Sig = Annotated[str, Meta(pattern=r"\A[0-9a-f]{128}\Z")]
Side = Literal["a", "b"]


class Shape(Struct, forbid_unknown_fields=True):
    pass


class PerAudience(Shape):
    all: Hash
    a: Hash
    b: Hash
    ref: Hash


class Body(Shape, tag_field="type", tag=str.lower):
    n: int
    prev: Hash | None
    time: int


class Start(Body):
    key: Hash
    setup: dict[str, Any]
    anchors: PerAudience


class Join(Body):
    side: Side
    phrase: str
    key: Hash | None
    anchor: Hash | None


class Order(Body):
    side: Side
    commit: Hash
    seen: Hash | None
    link: Hash | None
    sig: Sig | None


class Step(Body):
    commits: PerAudience


class Act(Body):
    kind: str
    side: Literal["a", "b", "all"]
    commit: Hash


class Rekey(Body):
    side: Side
    key: Hash | None


class End(Body):
    reason: str


AnyBody = Start | Join | Order | Step | Act | Rekey | End


class TextOpening(Shape):
    salt: Hash
    text: str


class Roll(Shape):
    die: Annotated[int, Meta(ge=2, le=2**32)]
    value: int
    why: str


class StepOpening(Shape):
    link: Hash
    report: str
    rolls: list[Roll]


class Entry(Shape):
    body: dict[str, Any]
    sig: Sig
    open: dict[str, dict[str, Any]]
