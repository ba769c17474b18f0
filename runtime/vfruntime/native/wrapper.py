"""The one CPython function, in LLVM IR, through which every kernel is called.

It reads a table that describes one kind of call. If the call is of that kind it fills a frame and runs the kernel.
If anything differs it passes the call on, untouched, so only Python code ever decides that an argument is wrong.
"""

from enum import IntEnum

from vfruntime.native import frame

RELEASE_GIL_FROM = 1 << 16  # bytes in all arrays: from here the handover is a small part of the call


class Header(IntEnum):
    """The first words of a table. Objects are given by address, and kept alive by the function's `self`."""

    KERNEL = 0
    FRAME_WORDS = 1
    POSITIONAL = 2
    KEYWORDS = 3  # a tuple of names, or 0
    ROWS = 4
    MISS = 5  # takes a call that does not match
    REPORT = 6  # takes the bytes of a frame that has events
    CORE = 7  # the thread-local with the core's registers, or 0
    REGISTERS = 8  # the name of its attribute


class Check(IntEnum):
    """A row is (check, argument, item, type, word, a, b, c).

    The value is that argument, or that item of it unless `item` is -1. It must have exactly `type` unless that is 0.
    What it gives goes to `word` of the frame.
    """

    ARRAY = 0  # of scalar type a, with the flags b, and c bytes to an element
    INTEGER = 1  # from a to b
    FLOAT32 = 2  # as REMEMBERED unless it is finite
    REMEMBERED = 3  # a is a list of (last value, its bits) and a function that gives the bits of another, or None
    TUPLE = 4  # of length a
    # The rest look at no argument.
    DEFAULT = 5  # gives a
    ITEM = 6  # dict a has key b with value c; `item` remembers where, which is quicker than hashing
    ATTRIBUTE = 7  # object a has attribute b with value c


ROW_WORDS = 8

# Byte offsets in CPython's and NumPy's public structs.
_HEAD = object.__basicsize__
_TYPE, _LENGTH, _ITEMS = _HEAD - 8, _HEAD, tuple.__basicsize__
_DATA, _RANK, _SHAPE, _DESCR, _FLAGS = _HEAD, _HEAD + 8, _HEAD + 16, _HEAD + 40, _HEAD + 48
_SCALAR_TYPE, _BYTE_ORDER = _HEAD, _HEAD + 10
_NONE = "call ptr @Py_GetConstantBorrowed(i32 0)"  # which is immortal


def _field(name: str, type_: str, base: str, offset: int | str, unit: str = "i8") -> str:
    return f"%{name}.at = getelementptr {unit}, ptr %{base}, i64 {offset}\n  %{name} = load {type_}, ptr %{name}.at"


def _header(name: str, type_: str, word: Header) -> str:
    return _field(name, type_, "table", word.value, "i64")


# It follows `support.SOURCE`, which declares the functions that both use.
SOURCE = f"""
declare i32 @PyDict_Next(ptr, ptr, ptr, ptr)
declare ptr @PyList_GetItem(ptr, i64)
declare ptr @PyObject_GetAttr(ptr, ptr)
declare ptr @PyObject_CallOneArg(ptr, ptr)
declare ptr @PyObject_Vectorcall(ptr, ptr, i64, ptr)
declare i32 @PyObject_RichCompareBool(ptr, ptr, i32)
declare ptr @PyBytes_FromStringAndSize(ptr, i64)
declare i64 @PyLong_AsLongLongAndOverflow(ptr, ptr)
declare double @PyFloat_AsDouble(ptr)
declare ptr @PyErr_Occurred()
declare void @PyErr_Clear()
declare ptr @Py_GetConstantBorrowed(i32)
declare void @Py_DecRef(ptr)

define ptr @vf_call(ptr %self, ptr %args, i64 %given, ptr %names) nounwind "probe-stack"="inline-asm" {{
entry:
  %position = alloca i64
  %key = alloca ptr
  %found = alloca ptr
  %overflow = alloca i32
  {_field("holder", "ptr", "self", _ITEMS)}
  {_field("table", "ptr", "holder", _DATA)}
  {_header("words", "i64", Header.FRAME_WORDS)}
  %frame = alloca i64, i64 %words
  {_header("positional", "i64", Header.POSITIONAL)}
  {_header("keywords", "ptr", Header.KEYWORDS)}
  {_header("rows", "i64", Header.ROWS)}
  %first = getelementptr i64, ptr %table, i64 {len(Header)}
  %end = getelementptr [{ROW_WORDS} x i64], ptr %first, i64 %rows
  %counted = icmp eq i64 %given, %positional
  br i1 %counted, label %keyword, label %miss
keyword:
  %unnamed = icmp eq ptr %names, %keywords
  br i1 %unnamed, label %next, label %keyword.some
keyword.some:
  %none.given = icmp eq ptr %names, null
  %none.wanted = icmp eq ptr %keywords, null
  %one.sided = or i1 %none.given, %none.wanted
  br i1 %one.sided, label %miss, label %keyword.compare
keyword.compare:
  %equal = call i32 @PyObject_RichCompareBool(ptr %names, ptr %keywords, i32 2)
  %named = icmp eq i32 %equal, 1
  br i1 %named, label %next, label %miss

next:
  %row = phi ptr [%first, %keyword], [%first, %keyword.compare], [%following, %passed]
  %total = phi i64 [0, %keyword], [0, %keyword.compare], [%total.now, %passed]
  %matched = icmp eq ptr %row, %end
  br i1 %matched, label %ready, label %decode
decode:
  %check = load i64, ptr %row
  {_field("item", "i64", "row", 16)}
  {_field("word", "i64", "row", 32)}
  {_field("a", "i64", "row", 40)}
  {_field("b", "i64", "row", 48)}
  {_field("c", "i64", "row", 56)}
  %a.object = inttoptr i64 %a to ptr
  %b.object = inttoptr i64 %b to ptr
  %c.object = inttoptr i64 %c to ptr
  %out = getelementptr i64, ptr %frame, i64 %word
  switch i64 %check, label %argument [i64 {Check.ITEM}, label %item.try
                                      i64 {Check.DEFAULT}, label %give
                                      i64 {Check.ATTRIBUTE}, label %attribute]
argument:
  {_field("index", "i64", "row", 8)}
  {_field("whole", "ptr", "args", "%index", "ptr")}
  %is.whole = icmp slt i64 %item, 0
  %items = getelementptr i8, ptr %whole, i64 {_ITEMS}
  %part.at = getelementptr ptr, ptr %items, i64 %item
  %value.at = select i1 %is.whole, ptr %whole.at, ptr %part.at
  %value = load ptr, ptr %value.at
  {_field("type", "ptr", "value", _TYPE)}
  {_field("wanted", "ptr", "row", 24)}
  %any.type = icmp eq ptr %wanted, null
  %same.type = icmp eq ptr %type, %wanted
  %typed = or i1 %same.type, %any.type
  br i1 %typed, label %dispatch, label %miss
dispatch:
  switch i64 %check, label %array [i64 {Check.INTEGER}, label %integer
                                   i64 {Check.FLOAT32}, label %float
                                   i64 {Check.REMEMBERED}, label %recall
                                   i64 {Check.TUPLE}, label %tuple]

array:
  {_field("descr", "ptr", "value", _DESCR)}
  {_field("scalar.type", "ptr", "descr", _SCALAR_TYPE)}
  {_field("order", "i8", "descr", _BYTE_ORDER)}
  {_field("flags", "i32", "value", _FLAGS)}
  %flags.wanted = trunc i64 %b to i32
  %flags.present = and i32 %flags, %flags.wanted
  %usable = icmp eq i32 %flags.present, %flags.wanted
  %same.dtype = icmp eq ptr %scalar.type, %a.object
  %native = icmp ne i8 %order, {ord(">")}
  %readable = and i1 %same.dtype, %native
  %suits = and i1 %usable, %readable
  {_field("data", "i64", "value", _DATA)}
  {_field("rank", "i32", "value", _RANK)}
  {_field("shape", "ptr", "value", _SHAPE)}
  br i1 %suits, label %measure, label %miss
measure:
  %axis = phi i32 [0, %array], [%axis.next, %extent]
  %size = phi i64 [%c, %array], [%size.next, %extent]
  %measured = icmp eq i32 %axis, %rank
  br i1 %measured, label %array.give, label %extent
extent:
  %length.at = getelementptr i64, ptr %shape, i32 %axis
  %length = load i64, ptr %length.at
  %size.next = mul i64 %size, %length
  %axis.next = add i32 %axis, 1
  br label %measure
array.give:
  store i64 %data, ptr %out
  %size.out = getelementptr i64, ptr %out, i64 1
  store i64 %size, ptr %size.out
  %total.more = add i64 %total, %size
  br label %passed

integer:
  %number = call i64 @PyLong_AsLongLongAndOverflow(ptr %value, ptr %overflow)
  %overflowed = load i32, ptr %overflow
  %small = icmp eq i32 %overflowed, 0
  %above = icmp sge i64 %number, %a
  %below = icmp sle i64 %number, %b
  %between = and i1 %above, %below
  %in.range = and i1 %small, %between
  br i1 %in.range, label %give, label %miss
float:
  %double = call double @PyFloat_AsDouble(ptr %value)
  %single = fptrunc double %double to float
  %single.bits = bitcast float %single to i32
  %single.word = zext i32 %single.bits to i64
  %magnitude = call float @llvm.fabs(float %single)
  %finite = fcmp olt float %magnitude, 0x7FF0000000000000
  br i1 %finite, label %give, label %recall
recall:
  %memo = call ptr @PyList_GetItem(ptr %a.object, i64 0)
  {_field("last", "ptr", "memo", _ITEMS)}
  {_field("last.bits", "ptr", "memo", _ITEMS + 8)}
  %unchanged = icmp eq ptr %last, %value
  br i1 %unchanged, label %recall.same, label %recall.ask
recall.same:
  %recalled = call i64 @PyLong_AsLongLongAndOverflow(ptr %last.bits, ptr %overflow)
  br label %give
recall.ask:
  %convert = call ptr @PyList_GetItem(ptr %a.object, i64 1)
  %answer = call ptr @PyObject_CallOneArg(ptr %convert, ptr %value)
  %raised = icmp eq ptr %answer, null
  br i1 %raised, label %failed, label %recall.answered
recall.answered:
  %refusal = {_NONE}
  %refused = icmp eq ptr %answer, %refusal
  br i1 %refused, label %recall.refused, label %recall.take
recall.refused:
  call void @Py_DecRef(ptr %answer)
  br label %miss
recall.take:
  %converted = call i64 @PyLong_AsLongLongAndOverflow(ptr %answer, ptr %overflow)
  call void @Py_DecRef(ptr %answer)
  br label %give
tuple:
  {_field("fields", "i64", "value", _LENGTH)}
  %complete = icmp eq i64 %fields, %a
  br i1 %complete, label %passed, label %miss
give:
  %bits = phi i64 [%a, %decode], [%number, %integer], [%single.word, %float], [%recalled, %recall.same],
                  [%converted, %recall.take]
  store i64 %bits, ptr %out
  br label %passed

item.try:
  store i64 %item, ptr %position
  store ptr null, ptr %key
  call i32 @PyDict_Next(ptr %a.object, ptr %position, ptr %key, ptr %found)
  %key.there = load ptr, ptr %key
  %in.place = icmp eq ptr %key.there, %b.object
  br i1 %in.place, label %item.compare, label %item.search
item.compare:
  %value.there = load ptr, ptr %found
  %current = icmp eq ptr %value.there, %c.object
  br i1 %current, label %passed, label %miss
item.search:
  %from = phi i64 [0, %item.try], [%onward, %item.test]
  store i64 %from, ptr %position
  %more = call i32 @PyDict_Next(ptr %a.object, ptr %position, ptr %key, ptr %found)
  %exhausted = icmp eq i32 %more, 0
  br i1 %exhausted, label %miss, label %item.test
item.test:
  store i64 %from, ptr %item.at
  %onward = load i64, ptr %position
  %key.next = load ptr, ptr %key
  %located = icmp eq ptr %key.next, %b.object
  br i1 %located, label %item.compare, label %item.search
attribute:
  %got = call ptr @PyObject_GetAttr(ptr %a.object, ptr %b.object)
  call void @Py_DecRef(ptr %got)
  %still = icmp eq ptr %got, %c.object
  br i1 %still, label %passed, label %attribute.changed
attribute.changed:
  call void @PyErr_Clear()
  br label %miss
passed:
  %total.now = phi i64 [%total.more, %array.give], [%total, %tuple], [%total, %give], [%total, %item.compare],
                       [%total, %attribute]
  %following = getelementptr i64, ptr %row, i64 {ROW_WORDS}
  br label %next

ready:
  store i64 0, ptr %frame
  %budget = getelementptr i64, ptr %frame, i64 {frame.BUDGET}
  store i64 {frame.FULL_BUDGET}, ptr %budget
  {_header("kernel", "ptr", Header.KERNEL)}
  {_header("core", "ptr", Header.CORE)}
  %coreless = icmp eq ptr %core, null
  br i1 %coreless, label %run, label %core.find
core.find:
  {_header("registers.name", "ptr", Header.REGISTERS)}
  %registers = call ptr @PyObject_GetAttr(ptr %core, ptr %registers.name)
  %lost = icmp eq ptr %registers, null
  br i1 %lost, label %failed, label %core.give
core.give:
  {_field("registers.data", "ptr", "registers", _DATA)}
  %core.out = getelementptr i64, ptr %frame, i64 {frame.CORE}
  store ptr %registers.data, ptr %core.out
  call void @Py_DecRef(ptr %registers)
  br label %run
run:
  %brief = icmp ult i64 %total, {RELEASE_GIL_FROM}
  br i1 %brief, label %run.kernel, label %run.release
run.release:
  %released = call ptr @PyEval_SaveThread()
  br label %run.kernel
run.kernel:
  %thread.before = phi ptr [null, %run], [%released, %run.release]
  %thread.at = getelementptr i64, ptr %frame, i64 {frame.THREAD}
  store ptr %thread.before, ptr %thread.at
  %status = call i32 %kernel(ptr %frame)
  %thread = load ptr, ptr %thread.at
  %holding = icmp eq ptr %thread, null
  br i1 %holding, label %ran, label %run.acquire
run.acquire:
  call void @PyEval_RestoreThread(ptr %thread)
  br label %ran
ran:
  %events = load i64, ptr %frame
  %finished = icmp eq i32 %status, {frame.FINISHED}
  %uneventful = icmp eq i64 %events, 0
  %quiet = and i1 %finished, %uneventful
  br i1 %quiet, label %done, label %eventful
done:
  %none = {_NONE}
  ret ptr %none
eventful:
  %interrupt = call ptr @PyErr_Occurred()
  %uninterrupted = icmp eq ptr %interrupt, null
  br i1 %uninterrupted, label %report.copy, label %failed
report.copy:
  %frame.size = shl i64 %words, 3
  %copy = call ptr @PyBytes_FromStringAndSize(ptr %frame, i64 %frame.size)
  %no.memory = icmp eq ptr %copy, null
  br i1 %no.memory, label %failed, label %report.call
report.call:
  {_header("report", "ptr", Header.REPORT)}
  %reported = call ptr @PyObject_CallOneArg(ptr %report, ptr %copy)
  call void @Py_DecRef(ptr %copy)
  ret ptr %reported
miss:
  {_header("other", "ptr", Header.MISS)}
  %result = call ptr @PyObject_Vectorcall(ptr %other, ptr %args, i64 %given, ptr %names)
  ret ptr %result
failed:
  ret ptr null
}}
"""
