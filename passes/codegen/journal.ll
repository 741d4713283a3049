; The journal of -self-check: each element that the original writes, with its value before and after.
; It is a growing array, and a chained hash table of as many buckets that keeps each element out a second time.
;
;   JOURNAL: entries, buckets, count, capacity
;   ENTRY:   address, object, message, size, kind, next entry in the bucket + 1, value before, value after

declare i32 @dprintf(i32, i8*, ...)
declare void @abort()
declare i8* @realloc(i8*, SIZE)
declare void @free(i8*)
declare i32* @ERRNO()
declare void @MEMCPY(i8*, i8*, i64, i1)
declare void @MEMSET(i8*, i8, i64, i1)

define private void @polly.check.note(JOURNAL* %journal, i8* %start, i64 %bytes, i64 %unit, i64 %kind, i8* %object, i8* %message) ATTRS {
entry:
  %entries.at = getelementptr JOURNAL, JOURNAL* %journal, i32 0, i32 0
  %buckets.at = getelementptr JOURNAL, JOURNAL* %journal, i32 0, i32 1
  %count.at = getelementptr JOURNAL, JOURNAL* %journal, i32 0, i32 2
  %capacity.at = getelementptr JOURNAL, JOURNAL* %journal, i32 0, i32 3
  br label %each
each:
  %offset = phi i64 [ 0, %entry ], [ %following, %noted ]
  %more = icmp ult i64 %offset, %bytes
  br i1 %more, label %element, label %done
element:
  %address = getelementptr i8, i8* %start, i64 %offset
  %left = sub i64 %bytes, %offset
  %short = icmp ult i64 %left, %unit
  %size = select i1 %short, i64 %left, i64 %unit
  %count = load i64, i64* %count.at
  %capacity = load i64, i64* %capacity.at
  %full = icmp eq i64 %count, %capacity
  br i1 %full, label %grow, label %find
grow:
  call void @polly.check.grow(JOURNAL* %journal)
  br label %find
find:
  %entries = load ENTRY*, ENTRY** %entries.at
  %bucket = call i64* @polly.check.bucket(JOURNAL* %journal, i8* %address)
  %head = load i64, i64* %bucket
  br label %chain
chain:
  %link = phi i64 [ %head, %find ], [ %next, %probe ]
  %end = icmp eq i64 %link, 0
  br i1 %end, label %append, label %probe
probe:
  %index = sub i64 %link, 1
  %old.at = getelementptr ENTRY, ENTRY* %entries, i64 %index
  %old = load ENTRY, ENTRY* %old.at
  %old.address = extractvalue ENTRY %old, 0
  %old.size = extractvalue ENTRY %old, 3
  %next = extractvalue ENTRY %old, 5
  %same.address = icmp eq i8* %old.address, %address
  %covered = icmp uge i64 %old.size, %size
  %known = and i1 %same.address, %covered
  br i1 %known, label %noted, label %chain
append:
  %new.0 = insertvalue ENTRY zeroinitializer, i8* %address, 0
  %new.1 = insertvalue ENTRY %new.0, i8* %object, 1
  %new.2 = insertvalue ENTRY %new.1, i8* %message, 2
  %new.3 = insertvalue ENTRY %new.2, i64 %size, 3
  %new.4 = insertvalue ENTRY %new.3, i64 %kind, 4
  %new = insertvalue ENTRY %new.4, i64 %head, 5
  %new.at = getelementptr ENTRY, ENTRY* %entries, i64 %count
  store ENTRY %new, ENTRY* %new.at
  %before = getelementptr ENTRY, ENTRY* %new.at, i32 0, i32 6
  %before.bytes = bitcast i64* %before to i8*
  call void @MEMCPY(i8* %before.bytes, i8* %address, i64 %size, i1 false)
  %counted = add i64 %count, 1
  store i64 %counted, i64* %count.at
  store i64 %counted, i64* %bucket
  br label %noted
noted:
  %following = add i64 %offset, %size
  br label %each
done:
  ret void
}

; Neighbours get neighbouring buckets, so that the table is walked as the arrays are.
define private i64* @polly.check.bucket(JOURNAL* %journal, i8* %address) ATTRS {
entry:
  %state = load JOURNAL, JOURNAL* %journal
  %buckets = extractvalue JOURNAL %state, 1
  %capacity = extractvalue JOURNAL %state, 3
  %number = ptrtoint i8* %address to i64
  %word = lshr i64 %number, 2
  %page = lshr i64 %number, 12
  %scattered = mul i64 %page, 2654435761
  %hash = add i64 %word, %scattered
  %mask = sub i64 %capacity, 1
  %index = and i64 %hash, %mask
  %bucket = getelementptr i64, i64* %buckets, i64 %index
  ret i64* %bucket
}

define private void @polly.check.grow(JOURNAL* %journal) ATTRS {
entry:
  %errno.at = call i32* @ERRNO()
  %errno = load i32, i32* %errno.at
  %state = load JOURNAL, JOURNAL* %journal
  %old = extractvalue JOURNAL %state, 0
  %count = extractvalue JOURNAL %state, 2
  %first = icmp eq i64 %count, 0
  %doubled = shl i64 %count, 1
  %capacity = select i1 %first, i64 256, i64 %doubled
  ; The buckets follow the entries, which take at most 64 bytes each.
  %bytes = mul i64 %capacity, 72
  %size = RESIZE i64 %bytes to SIZE
  %old.block = bitcast ENTRY* %old to i8*
  %block = call i8* @realloc(i8* %old.block, SIZE %size)
  %failed = icmp eq i8* %block, null
  br i1 %failed, label %stop, label %clear
stop:
  %printed = call i32 (i32, i8*, ...) @dprintf(i32 2, i8* NOMEMORY)
  call void @abort()
  unreachable
clear:
  %entries = bitcast i8* %block to ENTRY*
  %past = getelementptr ENTRY, ENTRY* %entries, i64 %capacity
  %buckets = bitcast ENTRY* %past to i64*
  %buckets.bytes = bitcast ENTRY* %past to i8*
  %table = shl i64 %capacity, 3
  call void @MEMSET(i8* %buckets.bytes, i8 0, i64 %table, i1 false)
  %state.0 = insertvalue JOURNAL %state, ENTRY* %entries, 0
  %state.1 = insertvalue JOURNAL %state.0, i64* %buckets, 1
  %state.3 = insertvalue JOURNAL %state.1, i64 %capacity, 3
  store JOURNAL %state.3, JOURNAL* %journal
  br label %each
each:
  %i = phi i64 [ 0, %clear ], [ %link, %rehash ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %rehash, label %done
rehash:
  %address.at = getelementptr ENTRY, ENTRY* %entries, i64 %i, i32 0
  %next.at = getelementptr ENTRY, ENTRY* %entries, i64 %i, i32 5
  %address = load i8*, i8** %address.at
  %bucket = call i64* @polly.check.bucket(JOURNAL* %journal, i8* %address)
  %head = load i64, i64* %bucket
  store i64 %head, i64* %next.at
  %link = add i64 %i, 1
  store i64 %link, i64* %bucket
  br label %each
done:
  store volatile i32 %errno, i32* %errno.at
  ret void
}

; Keeps what the original has computed, and then puts back what was there. Entries may overlap, so that goes backward.
define private void @polly.check.undo(JOURNAL* %journal) ATTRS {
entry:
  %state = load JOURNAL, JOURNAL* %journal
  %entries = extractvalue JOURNAL %state, 0
  %count = extractvalue JOURNAL %state, 2
  br label %forward
forward:
  %i = phi i64 [ 0, %entry ], [ %i.next, %keep ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %keep, label %backward
keep:
  %kept.at = getelementptr ENTRY, ENTRY* %entries, i64 %i
  %kept = load ENTRY, ENTRY* %kept.at
  %from = extractvalue ENTRY %kept, 0
  %kept.size = extractvalue ENTRY %kept, 3
  %after = getelementptr ENTRY, ENTRY* %kept.at, i32 0, i32 7
  %after.bytes = bitcast i64* %after to i8*
  call void @MEMCPY(i8* %after.bytes, i8* %from, i64 %kept.size, i1 false)
  %i.next = add i64 %i, 1
  br label %forward
backward:
  %left = phi i64 [ %count, %forward ], [ %j, %restore ]
  %none = icmp eq i64 %left, 0
  br i1 %none, label %done, label %restore
restore:
  %j = sub i64 %left, 1
  %restored.at = getelementptr ENTRY, ENTRY* %entries, i64 %j
  %restored = load ENTRY, ENTRY* %restored.at
  %to = extractvalue ENTRY %restored, 0
  %size = extractvalue ENTRY %restored, 3
  %before = getelementptr ENTRY, ENTRY* %restored.at, i32 0, i32 6
  %before.bytes = bitcast i64* %before to i8*
  call void @MEMCPY(i8* %to, i8* %before.bytes, i64 %size, i1 false)
  br label %backward
done:
  ret void
}

; If the new code ran, stops at the first element that it left otherwise than the original did. Frees the journal.
define private void @polly.check.compare(JOURNAL* %journal, i1 %ran) ATTRS {
entry:
  %got.at = alloca i64
  %got.bytes = bitcast i64* %got.at to i8*
  %state = load JOURNAL, JOURNAL* %journal
  %entries = extractvalue JOURNAL %state, 0
  %noted = extractvalue JOURNAL %state, 2
  %count = select i1 %ran, i64 %noted, i64 0
  br label %each
each:
  %i = phi i64 [ 0, %entry ], [ %i.next, %agrees ]
  %more = icmp ult i64 %i, %count
  br i1 %more, label %element, label %done
element:
  %at = getelementptr ENTRY, ENTRY* %entries, i64 %i
  %want.at = getelementptr ENTRY, ENTRY* %at, i32 0, i32 7
  %noted.entry = load ENTRY, ENTRY* %at
  %address = extractvalue ENTRY %noted.entry, 0
  %object = extractvalue ENTRY %noted.entry, 1
  %message = extractvalue ENTRY %noted.entry, 2
  %size = extractvalue ENTRY %noted.entry, 3
  %kind = extractvalue ENTRY %noted.entry, 4
  %want = extractvalue ENTRY %noted.entry, 7
  store i64 0, i64* %got.at
  call void @MEMCPY(i8* %got.bytes, i8* %address, i64 %size, i1 false)
  %got = load i64, i64* %got.at
  %same = icmp eq i64 %got, %want
  br i1 %same, label %agrees, label %differs
differs:
  %address.number = ptrtoint i8* %address to i64
  %object.number = ptrtoint i8* %object to i64
  %offset = sub i64 %address.number, %object.number
  %index = sdiv i64 %offset, %size
  ; The kinds are those of journal.go.
  switch i64 %kind, label %bits [
    i64 1, label %single
    i64 2, label %double
    i64 3, label %agrees
  ]
bits:
  %printed.bits = call i32 (i32, i8*, ...) @dprintf(i32 2, i8* %message, i64 %index, i64 %got, i64 %want)
  br label %stop
single:
  %got.single.at = bitcast i64* %got.at to float*
  %want.single.at = bitcast i64* %want.at to float*
  %got.single = load float, float* %got.single.at
  %want.single = load float, float* %want.single.at
  %got.widened = fpext float %got.single to double
  %want.widened = fpext float %want.single to double
  br label %numbers
double:
  %got.double = bitcast i64 %got to double
  %want.double = bitcast i64 %want to double
  br label %numbers
numbers:
  ; LLVM leaves the sign and the payload of a NaN open.
  %got.number = phi double [ %got.widened, %single ], [ %got.double, %double ]
  %want.number = phi double [ %want.widened, %single ], [ %want.double, %double ]
  %got.nan = fcmp uno double %got.number, 0.0
  %want.nan = fcmp uno double %want.number, 0.0
  %both = and i1 %got.nan, %want.nan
  br i1 %both, label %agrees, label %report
report:
  %printed.numbers = call i32 (i32, i8*, ...) @dprintf(i32 2, i8* %message, i64 %index, double %got.number, double %want.number)
  br label %stop
stop:
  call void @abort()
  unreachable
agrees:
  %i.next = add i64 %i, 1
  br label %each
done:
  %errno.at = call i32* @ERRNO()
  %errno = load i32, i32* %errno.at
  %block = bitcast ENTRY* %entries to i8*
  call void @free(i8* %block)
  store volatile i32 %errno, i32* %errno.at
  ret void
}
