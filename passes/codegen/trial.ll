; A trial times the new code of a nest against the original, once for each class of sizes.
;
;   TRIAL: the class (0 if none has claimed it), the state, the best score of the new code and of the original, and
;          by how much the costs of the original exceed those of the new code in sum
;   CLOCK: the start of the call that is being timed (0 if none is), its work, its trial, and its turn
;
; The state counts calls until it is the verdict: -1 for the new code, -2 for the original. The turn counts from 0 at
; the first call of the original, and from there the two change places every four calls; the 16 before time the new
; code. A cost is the ticks for each unit of work, and a score its complement. The original must win both in its best
; call and in the sum, since calls of one size may differ in their work. All is in integers, which raise no
; exception. Threads may lose a count or a score, which costs no more than another call.

declare i64 @llvm.readcyclecounter()
declare void @llvm.x86.sse2.lfence()

; begin returns whether the new code is to run.
define private i1 @polly.trial.begin(TRIAL* %trial, i32 %class, i64 %work, i32 %wait, CLOCK* %clock) INLINE {
entry:
  %class.at = getelementptr TRIAL, TRIAL* %trial, i32 0, i32 0
  %state.at = getelementptr TRIAL, TRIAL* %trial, i32 0, i32 1
  %owner = load atomic i32, i32* %class.at monotonic, align 4
  %state = load atomic i32, i32* %state.at monotonic, align 4
  %decided = icmp slt i32 %state, 0
  br i1 %decided, label %verdict, label %open
verdict:
  %won = icmp eq i32 %state, -1
  %foreign = icmp ne i32 %owner, %class
  %new = or i1 %won, %foreign
  ret i1 %new
open:
  %chosen = call i1 @polly.trial.count(TRIAL* %trial, i32 %class, i64 %work, i32 %wait, CLOCK* %clock)
  ret i1 %chosen
}

define private i1 @polly.trial.count(TRIAL* %trial, i32 %class, i64 %work, i32 %wait, CLOCK* %clock) ATTRS {
entry:
  %class.at = getelementptr TRIAL, TRIAL* %trial, i32 0, i32 0
  %state.at = getelementptr TRIAL, TRIAL* %trial, i32 0, i32 1
  %owner = load atomic i32, i32* %class.at monotonic, align 4
  %state = load atomic i32, i32* %state.at monotonic, align 4
  %free = icmp eq i32 %owner, 0
  %own = icmp eq i32 %owner, %class
  %ours = or i1 %free, %own
  %open = icmp sge i32 %state, 0
  %counts = and i1 %ours, %open
  br i1 %counts, label %count, label %untimed
count:
  store atomic i32 %class, i32* %class.at monotonic, align 4
  %next = add i32 %state, 1
  store atomic i32 %next, i32* %state.at monotonic, align 4
  %turn = sub i32 %state, %wait
  %early = icmp slt i32 %turn, -16
  br i1 %early, label %untimed, label %timed
timed:
  %start.at = getelementptr CLOCK, CLOCK* %clock, i32 0, i32 0
  %work.at = getelementptr CLOCK, CLOCK* %clock, i32 0, i32 1
  %trial.at = getelementptr CLOCK, CLOCK* %clock, i32 0, i32 2
  %turn.at = getelementptr CLOCK, CLOCK* %clock, i32 0, i32 3
  store i64 %work, i64* %work.at
  store TRIAL* %trial, TRIAL** %trial.at
  store i32 %turn, i32* %turn.at
  call void @llvm.x86.sse2.lfence()
  %now = call i64 @llvm.readcyclecounter()
  store i64 %now, i64* %start.at
  %new = call i1 @polly.trial.is.new(i32 %turn)
  ret i1 %new
untimed:
  ret i1 true
}

define private i1 @polly.trial.is.new(i32 %turn) INLINE {
entry:
  %bits = and i32 %turn, -2147483644 ; the sign, and 4
  %new = icmp ne i32 %bits, 0
  ret i1 %new
}

define private void @polly.trial.end(CLOCK* %clock) INLINE {
entry:
  %start.at = getelementptr CLOCK, CLOCK* %clock, i32 0, i32 0
  %start = load i64, i64* %start.at
  %idle = icmp eq i64 %start, 0
  br i1 %idle, label %done, label %timed
timed:
  call void @polly.trial.judge(CLOCK* %clock)
  br label %done
done:
  ret void
}

; A long call shows at once if the original is far slower. Short ones start cold, and cost little to repeat.
define private void @polly.trial.judge(CLOCK* %clock) ATTRS {
entry:
  call void @llvm.x86.sse2.lfence()
  %now = call i64 @llvm.readcyclecounter()
  %call = load CLOCK, CLOCK* %clock
  %start = extractvalue CLOCK %call, 0
  %work = extractvalue CLOCK %call, 1
  %trial = extractvalue CLOCK %call, 2
  %turn = extractvalue CLOCK %call, 3
  %ticks = sub i64 %now, %start
  %scaled = shl i64 %ticks, 24
  %none = icmp eq i64 %work, 0
  %units = select i1 %none, i64 1, i64 %work
  %cost = udiv i64 %scaled, %units
  %score = xor i64 %cost, -1
  %state.at = getelementptr TRIAL, TRIAL* %trial, i32 0, i32 1
  %new.at = getelementptr TRIAL, TRIAL* %trial, i32 0, i32 2
  %old.at = getelementptr TRIAL, TRIAL* %trial, i32 0, i32 3
  %is.new = call i1 @polly.trial.is.new(i32 %turn)
  %balance.at = getelementptr TRIAL, TRIAL* %trial, i32 0, i32 4
  %credit = sub i64 0, %cost
  %signed = select i1 %is.new, i64 %credit, i64 %cost
  %paired = icmp sge i32 %turn, -4
  %change = select i1 %paired, i64 %signed, i64 0
  %so.far = load atomic i64, i64* %balance.at monotonic, align 8
  %balance = add i64 %so.far, %change
  store atomic i64 %balance, i64* %balance.at monotonic, align 8
  %best.at = select i1 %is.new, i64* %new.at, i64* %old.at
  %before = load atomic i64, i64* %best.at monotonic, align 8
  %better = icmp ugt i64 %score, %before
  %best = select i1 %better, i64 %score, i64 %before
  store atomic i64 %best, i64* %best.at monotonic, align 8
  br i1 %is.new, label %done, label %compare
compare:
  %new.score = load atomic i64, i64* %new.at monotonic, align 8
  %new = xor i64 %new.score, -1
  %old = xor i64 %best, -1
  %half = lshr i64 %new, 1
  %far.limit = add i64 %new, %half
  %far = icmp ugt i64 %old, %far.limit
  %long = icmp ugt i64 %ticks, 200000
  %last.long = select i1 %far, i32 0, i32 3
  %last = select i1 %long, i32 %last.long, i32 27
  %enough = icmp sge i32 %turn, %last
  br i1 %enough, label %decide, label %done
decide:
  %at.best = icmp ult i64 %old, %new
  %in.sum = icmp slt i64 %balance, 0
  %lost = and i1 %at.best, %in.sum
  %verdict = select i1 %lost, i32 -2, i32 -1
  store atomic i32 %verdict, i32* %state.at monotonic, align 4
  br label %done
done:
  ret void
}
