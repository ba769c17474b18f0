"""The rare paths that all kernels share, in LLVM IR, so that no kernel compiles them.

Those that return an i1 give true if they did their work, and false if they recorded a fault and wrote nothing.
"""

from vfruntime.ir.graph import MAX_NESTING
from vfruntime.lanes import BLOCK_BYTES
from vfruntime.native import frame

DECLARATIONS = {
    "vf_record": "declare void @vf_record(ptr, i64, i64, i64, i64) cold nounwind",
    "vf_keep_going": "declare i1 @vf_keep_going(ptr) cold nounwind",
    "vf_load_edge": "declare i1 @vf_load_edge(ptr, i64, i64, i64, i64, ptr, i64, ptr) cold nounwind",
    "vf_store_edge": "declare i1 @vf_store_edge(ptr, i64, i64, i64, ptr, i64, i64, i64, i64) nounwind",
    "vf_move_lanes": "declare i1 @vf_move_lanes(ptr, i64, i64, i64, ptr, i64, i64, ptr, ptr, i64, i1) cold nounwind",
}

_ARRAY = f"""
  %pair = getelementptr [2 x i64], ptr %frame, i64 %buffer, i64 {frame.INPUTS}
  %base = load ptr, ptr %pair
  %size.at = getelementptr i64, ptr %pair, i64 1
  %size = load i64, ptr %size.at"""

SOURCE = f"""
declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
declare i32 @PyErr_CheckSignals()

; Keeps the first event of each site. Once the list is full, its last entry is replaced.
define void @vf_record(ptr %frame, i64 %site, i64 %buffer, i64 %offset, i64 %value) nounwind noinline {{
entry:
  %count = load i64, ptr %frame
  br label %search
search:
  %k = phi i64 [0, %entry], [%next, %compare]
  %event = getelementptr [{frame.EVENT_WORDS} x i64], ptr %frame, i64 %k, i64 {frame.EVENTS}
  %next = add i64 %k, 1
  %last = call i64 @llvm.umin(i64 %count, i64 {frame.MOST_EVENTS - 1})
  %new = icmp eq i64 %k, %last
  br i1 %new, label %write, label %compare
compare:
  %seen = load i64, ptr %event
  %same = icmp eq i64 %seen, %site
  br i1 %same, label %done, label %search
write:
  store i64 %next, ptr %frame
  store i64 %site, ptr %event
  %buffer.at = getelementptr i64, ptr %event, i64 1
  store i64 %buffer, ptr %buffer.at
  %offset.at = getelementptr i64, ptr %event, i64 2
  store i64 %offset, ptr %offset.at
  %value.at = getelementptr i64, ptr %event, i64 3
  store i64 %value, ptr %value.at
  %copy = getelementptr i64, ptr %event, i64 4
  %indices = getelementptr i64, ptr %frame, i64 {frame.INDICES}
  call void @llvm.memcpy(ptr %copy, ptr %indices, i64 {8 * MAX_NESTING}, i1 false)
  br label %done
done:
  ret void
}}

; Lets signal handlers raise. A call that gets here is a long one, so it goes on without the GIL even if it had it.
define i1 @vf_keep_going(ptr %frame) nounwind {{
  %budget = getelementptr i64, ptr %frame, i64 {frame.BUDGET}
  store i64 {frame.FULL_BUDGET}, ptr %budget
  %thread.at = getelementptr i64, ptr %frame, i64 {frame.THREAD}
  %thread = load ptr, ptr %thread.at
  %holding = icmp eq ptr %thread, null
  br i1 %holding, label %look, label %acquire
acquire:
  call void @PyEval_RestoreThread(ptr %thread)
  br label %look
look:
  %raised = call i32 @PyErr_CheckSignals()
  %released = call ptr @PyEval_SaveThread()
  store ptr %released, ptr %thread.at
  %fine = icmp eq i32 %raised, 0
  ret i1 %fine
}}

; Copies `bytes` from the array, with 0xFF for those outside it, and with the first from the block `held` if there is
; one. Starting before the array faults at `site`, and starting past it warns at `past`, unless that site is negative.
define i1 @vf_load_edge(ptr %frame, i64 %site, i64 %buffer, i64 %offset, i64 %past, ptr %copy, i64 %bytes,
                        ptr %held) nounwind {{
entry:{_ARRAY}
  %early = icmp slt i64 %offset, 0
  %event = select i1 %early, i64 %site, i64 %past
  %astray = icmp uge i64 %offset, %size
  %watched = icmp sge i64 %event, 0
  %noted = and i1 %astray, %watched
  br i1 %noted, label %note, label %fill
note:
  call void @vf_record(ptr %frame, i64 %event, i64 %buffer, i64 %offset, i64 0)
  br i1 %early, label %fault, label %fill
fault:
  ret i1 false
fill:
  call void @llvm.memset(ptr %copy, i8 -1, i64 %bytes, i1 false)
  %low = call i64 @llvm.smax(i64 %offset, i64 0)
  %end = call i64 @llvm.sadd.sat(i64 %offset, i64 %bytes)
  %high = call i64 @llvm.smin(i64 %end, i64 %size)
  %some = icmp slt i64 %low, %high
  br i1 %some, label %inside, label %copied
inside:
  %skipped = sub i64 %low, %offset
  %to = getelementptr i8, ptr %copy, i64 %skipped
  %from = getelementptr i8, ptr %base, i64 %low
  %length = sub i64 %high, %low
  call void @llvm.memcpy(ptr %to, ptr %from, i64 %length, i1 false)
  br label %copied
copied:
  %plain = icmp eq ptr %held, null
  br i1 %plain, label %done, label %overlay
overlay:
  %skew = and i64 %offset, {BLOCK_BYTES - 1}
  %head = getelementptr i8, ptr %held, i64 %skew
  %head.length = sub i64 {BLOCK_BYTES}, %skew
  call void @llvm.memcpy(ptr %copy, ptr %head, i64 %head.length, i1 false)
  br label %done
done:
  ret i1 true
}}

; Checks that `bytes` from `offset`, in lanes of `lane` bytes, lie inside the array. Then writes what `data` holds
; for the offsets from `offset - before` to `offset + upto`; `data` itself stands for `offset`.
define i1 @vf_store_edge(ptr %frame, i64 %site, i64 %buffer, i64 %offset, ptr %data, i64 %bytes, i64 %lane,
                         i64 %before, i64 %upto) nounwind {{
entry:{_ARRAY}
  %nothing = icmp eq i64 %bytes, 0
  br i1 %nothing, label %done, label %check
check:
  %room = call i64 @llvm.usub.sat(i64 %size, i64 %offset)
  %inside = icmp ule i64 %bytes, %room
  br i1 %inside, label %write, label %fault
write:
  %back = sub i64 0, %before
  %from = getelementptr i8, ptr %data, i64 %back
  %start = add i64 %offset, %back
  %to = getelementptr i8, ptr %base, i64 %start
  %span = add i64 %upto, %before
  %length = call i64 @llvm.smax(i64 %span, i64 0)
  call void @llvm.memcpy(ptr %to, ptr %from, i64 %length, i1 false)
  br label %done
done:
  ret i1 true
fault:
  %whole = sub i64 0, %lane
  %fitting = and i64 %room, %whole
  %first = add i64 %offset, %fitting
  call void @vf_record(ptr %frame, i64 %site, i64 %buffer, i64 %first, i64 0)
  ret i1 false
}}

; Gathers or scatters `count` lanes of `lane` bytes, one by one, once all active ones are known to be inside.
; `indices` are U32, and a lane is active if the first of its `flag` bytes in `flags` is not zero.
define i1 @vf_move_lanes(ptr %frame, i64 %site, i64 %buffer, i64 %offset, ptr %data, i64 %count, i64 %lane,
                         ptr %indices, ptr %flags, i64 %flag, i1 %writes) nounwind {{
entry:{_ARRAY}
  br label %pass
pass:
  %moving = phi i1 [false, %entry], [true, %passed]
  br label %each
each:
  %k = phi i64 [0, %pass], [%next, %onward]
  %flag.offset = mul i64 %k, %flag
  %flag.at = getelementptr i8, ptr %flags, i64 %flag.offset
  %flag.byte = load i8, ptr %flag.at
  %active = icmp ne i8 %flag.byte, 0
  br i1 %active, label %locate, label %onward
locate:
  %index.at = getelementptr i32, ptr %indices, i64 %k
  %index = load i32, ptr %index.at, align 1
  %wide = zext i32 %index to i64
  %scaled = mul i64 %wide, %lane
  %place = add i64 %offset, %scaled
  %room = call i64 @llvm.usub.sat(i64 %size, i64 %place)
  %inside = icmp ule i64 %lane, %room
  br i1 %inside, label %checked, label %fault
checked:
  br i1 %moving, label %move, label %onward
move:
  %memory = getelementptr i8, ptr %base, i64 %place
  %data.offset = mul i64 %k, %lane
  %register = getelementptr i8, ptr %data, i64 %data.offset
  %to = select i1 %writes, ptr %memory, ptr %register
  %from = select i1 %writes, ptr %register, ptr %memory
  call void @llvm.memcpy(ptr %to, ptr %from, i64 %lane, i1 false)
  br label %onward
onward:
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %each, label %passed
passed:
  br i1 %moving, label %done, label %pass
done:
  ret i1 true
fault:
  call void @vf_record(ptr %frame, i64 %site, i64 %buffer, i64 %place, i64 0)
  ret i1 false
}}
"""
