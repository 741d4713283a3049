; The probes of -profile-generate. Each thread has a record for each nest that it runs, so no count is shared or
; lost. At exit each record becomes one line of the profile, and whoever reads that adds the lines up.
;
;   RECORD: next, the format of its line, calls, nanoseconds, calls of new code, calls that the guard refused,
;           the last cause of that, the lead of the sizes, the sizes
;   VISIT:  record, for how many calls this one is timed (0 if it is not), start, @polly.profile.spent then, the sizes
;
; A nest's time leaves out that of the nests that it calls. Of short calls one in 64 is timed.

declare i8* @calloc(i64, i64)
declare i32 @clock_gettime(i32, i8*)
declare i32 @pthread_atfork(i8*, i8*, i8*)
declare i32 @mkdir(i8*, i32)
declare i32 @open(i8*, i32, ...)
declare i32 @close(i32)
declare i32 @dprintf(i32, i8*, ...)
declare i32 @memcmp(i8*, i8*, i64)
declare i32* @__errno_location()

@polly.profile.records = private global i64 0, align 8
@polly.profile.spare = private global RECORD zeroinitializer, align 8
@polly.profile.spent = weak_odr hidden thread_local global i64 0, align 8

define private void @polly.probe.enter(VISIT* %visit, RECORD** %own, i8* %format) INLINE {
entry:
  %known = load RECORD*, RECORD** %own
  %first = icmp eq RECORD* %known, null
  br i1 %first, label %new, label %count
new:
  %made = call RECORD* @polly.probe.record(RECORD** %own, i8* %format)
  br label %count
count:
  %record = phi RECORD* [ %known, %entry ], [ %made, %new ]
  %calls.at = getelementptr RECORD, RECORD* %record, i32 0, i32 2
  %time.at = getelementptr RECORD, RECORD* %record, i32 0, i32 3
  %record.at = getelementptr VISIT, VISIT* %visit, i32 0, i32 0
  %weight.at = getelementptr VISIT, VISIT* %visit, i32 0, i32 1
  %before = load i64, i64* %calls.at
  %calls = add i64 %before, 1
  store i64 %calls, i64* %calls.at
  store RECORD* %record, RECORD** %record.at
  %time = load i64, i64* %time.at
  %past = sub i64 %calls, 256
  %cheap = shl i64 %past, 12
  %always = icmp sge i64 %time, %cheap
  %mixed = mul i64 %calls, -7046029254386353131
  %drawn = icmp ult i64 %mixed, 288230376151711744
  %sampled = select i1 %drawn, i64 64, i64 0
  %weight = select i1 %always, i64 1, i64 %sampled
  store i64 %weight, i64* %weight.at
  %timed = or i1 %always, %drawn
  br i1 %timed, label %start, label %done
start:
  call void @polly.probe.start(VISIT* %visit)
  br label %done
done:
  ret void
}

define private void @polly.probe.leave(VISIT* %visit) INLINE {
entry:
  %weight.at = getelementptr VISIT, VISIT* %visit, i32 0, i32 1
  %weight = load i64, i64* %weight.at
  %timed = icmp ne i64 %weight, 0
  br i1 %timed, label %stop, label %done
stop:
  call void @polly.probe.stop(VISIT* %visit)
  br label %done
done:
  ret void
}

; Until there is memory, and if there is none, the counts go to a record that is never written out.
define private RECORD* @polly.probe.record(RECORD** %own, i8* %format) ATTRS {
entry:
  store volatile RECORD* @polly.profile.spare, RECORD** %own
  %errno.at = call i32* @__errno_location()
  %errno = load i32, i32* %errno.at
  %memory = call i8* @calloc(i64 1, i64 BYTES)
  %failed = icmp eq i8* %memory, null
  br i1 %failed, label %done, label %link
link:
  %record = bitcast i8* %memory to RECORD*
  %next.at = getelementptr RECORD, RECORD* %record, i32 0, i32 0
  %format.at = getelementptr RECORD, RECORD* %record, i32 0, i32 1
  %cause.at = getelementptr RECORD, RECORD* %record, i32 0, i32 6
  store i8* %format, i8** %format.at
  store i8* NOTHING, i8** %cause.at
  %address = ptrtoint i8* %memory to i64
  %next = atomicrmw xchg i64* @polly.profile.records, i64 %address seq_cst
  store i64 %next, i64* %next.at
  store RECORD* %record, RECORD** %own
  %first = icmp eq i64 %next, 0
  br i1 %first, label %watch, label %done
watch:
  %status = call i32 @pthread_atfork(i8* null, i8* null, i8* FORGET)
  br label %done
done:
  store volatile i32 %errno, i32* %errno.at
  %result = load RECORD*, RECORD** %own
  ret RECORD* %result
}

define private i64 @polly.probe.now() ATTRS {
entry:
  %time = alloca TIMESPEC
  %bytes = bitcast TIMESPEC* %time to i8*
  %status = call i32 @clock_gettime(i32 1, i8* %bytes)
  %both = load TIMESPEC, TIMESPEC* %time
  %seconds = extractvalue TIMESPEC %both, 0
  %nanoseconds = extractvalue TIMESPEC %both, 1
  %whole = mul i64 %seconds, 1000000000
  %now = add i64 %whole, %nanoseconds
  ret i64 %now
}

; Reading the clock twice shows what a reading costs, which is no part of the nest's time.
define private void @polly.probe.start(VISIT* %visit) ATTRS {
entry:
  %start.at = getelementptr VISIT, VISIT* %visit, i32 0, i32 2
  %spent.at = getelementptr VISIT, VISIT* %visit, i32 0, i32 3
  %sizes.at = getelementptr VISIT, VISIT* %visit, i32 0, i32 4
  store SIZES zeroinitializer, SIZES* %sizes.at
  %spent = load i64, i64* @polly.profile.spent
  store i64 %spent, i64* %spent.at
  %once = call i64 @polly.probe.now()
  %twice = call i64 @polly.probe.now()
  %reading = sub i64 %twice, %once
  %start = add i64 %twice, %reading
  store i64 %start, i64* %start.at
  ret void
}

; The sizes are chosen by a vote in which time counts: any that take most of it are left in the record.
define private void @polly.probe.stop(VISIT* %visit) ATTRS {
entry:
  %now = call i64 @polly.probe.now()
  %all = load VISIT, VISIT* %visit
  %record = extractvalue VISIT %all, 0
  %weight = extractvalue VISIT %all, 1
  %start = extractvalue VISIT %all, 2
  %spent.before = extractvalue VISIT %all, 3
  %sizes = extractvalue VISIT %all, 4
  %spent = load i64, i64* @polly.profile.spent
  %elapsed = sub i64 %now, %start
  %inner = sub i64 %spent, %spent.before
  %own = sub i64 %elapsed, %inner
  %share = mul i64 %own, %weight
  %spent.after = add i64 %spent, %share
  store i64 %spent.after, i64* @polly.profile.spent
  %time.at = getelementptr RECORD, RECORD* %record, i32 0, i32 3
  %lead.at = getelementptr RECORD, RECORD* %record, i32 0, i32 7
  %usual.at = getelementptr RECORD, RECORD* %record, i32 0, i32 8
  %sizes.at = getelementptr VISIT, VISIT* %visit, i32 0, i32 4
  %time = load i64, i64* %time.at
  %time.after = add i64 %time, %share
  store i64 %time.after, i64* %time.at
  %these = bitcast SIZES* %sizes.at to i8*
  %those = bitcast SIZES* %usual.at to i8*
  %order = call i32 @memcmp(i8* %these, i8* %those, i64 SPAN)
  %same = icmp eq i32 %order, 0
  %against = sub i64 0, %share
  %vote = select i1 %same, i64 %share, i64 %against
  %lead = load i64, i64* %lead.at
  %lead.after = add i64 %lead, %vote
  store i64 %lead.after, i64* %lead.at
  %beaten = icmp sle i64 %lead.after, 0
  br i1 %beaten, label %replace, label %done
replace:
  %reversed = sub i64 0, %lead.after
  store i64 %reversed, i64* %lead.at
  store SIZES %sizes, SIZES* %usual.at
  br label %done
done:
  ret void
}

; forget runs in the child of a fork, whose parent will write out what they have shared.
define private void @polly.probe.forget() ATTRS {
entry:
  %first = load atomic i64, i64* @polly.profile.records seq_cst, align 8
  br label %each
each:
  %address = phi i64 [ %first, %entry ], [ %next, %clear ]
  %end = icmp eq i64 %address, 0
  br i1 %end, label %done, label %clear
clear:
  %record = inttoptr i64 %address to RECORD*
  %all = load RECORD, RECORD* %record
  %next = extractvalue RECORD %all, 0
  %no.calls = insertvalue RECORD %all, i64 0, 2
  %no.time = insertvalue RECORD %no.calls, i64 0, 3
  %no.runs = insertvalue RECORD %no.time, i64 0, 4
  %no.refusals = insertvalue RECORD %no.runs, i64 0, 5
  %no.lead = insertvalue RECORD %no.refusals, i64 0, 7
  store RECORD %no.lead, RECORD* %record
  br label %each
done:
  ret void
}

; Each line is one write at the end of the file, so processes do not mix theirs.
define private void @polly.probe.write() ATTRS {
entry:
  %first = load atomic i64, i64* @polly.profile.records seq_cst, align 8
  %made = call i32 @mkdir(i8* DIRECTORY, i32 511)
  %file = call i32 (i8*, i32, ...) @open(i8* PATH, i32 1089, i32 438) ; O_WRONLY | O_CREAT | O_APPEND
  %failed = icmp slt i32 %file, 0
  br i1 %failed, label %complain, label %each
complain:
  %said = call i32 (i32, i8*, ...) @dprintf(i32 2, i8* COMPLAINT)
  ret void
each:
  %address = phi i64 [ %first, %entry ], [ %next, %line ]
  %end = icmp eq i64 %address, 0
  br i1 %end, label %done, label %line
line:
  %record = inttoptr i64 %address to RECORD*
  %all = load RECORD, RECORD* %record
  %next = extractvalue RECORD %all, 0
  %format = extractvalue RECORD %all, 1
  %calls = extractvalue RECORD %all, 2
  %time = extractvalue RECORD %all, 3
  %optimized = extractvalue RECORD %all, 4
  %refused = extractvalue RECORD %all, 5
  %cause = extractvalue RECORD %all, 6
  %lead = extractvalue RECORD %all, 7
  %a = extractvalue RECORD %all, 8, 0
  %b = extractvalue RECORD %all, 8, 1
  %c = extractvalue RECORD %all, 8, 2
  %d = extractvalue RECORD %all, 8, 3
  %e = extractvalue RECORD %all, 8, 4
  %f = extractvalue RECORD %all, 8, 5
  %g = extractvalue RECORD %all, 8, 6
  %h = extractvalue RECORD %all, 8, 7
  %written = call i32 (i32, i8*, ...) @dprintf(i32 %file, i8* %format, i64 %calls, i64 %time, i64 %optimized, i64 %refused, i8* %cause, i64 %lead, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h)
  br label %each
done:
  %status = call i32 @close(i32 %file)
  ret void
}
