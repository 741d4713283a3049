; Typed pointers, which every version of LLVM reads.
define void @fill(i64* %A) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i64, i64* %A, i64 %i
  store i64 %i, i64* %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @"f\C3\BCll"(i64* %A) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i64, i64* %A, i64 %i
  store i64 0, i64* %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 50
  br i1 %more, label %loop, label %done
done:
  ret void
}
