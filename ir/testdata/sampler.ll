; One of each construct that the reader takes apart. All is written as the printer writes it.
source_filename = "sampler.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.S = type { i8, double, [3 x i16] }
%"class.a::b" = type <{ i8, i32 }>

@table = internal constant [2 x i32] [i32 1, i32 2], align 8
@text = private constant [5 x i8] c"; }\22\00"
@"odd name" = thread_local global %struct.S zeroinitializer
@twin = internal alias [2 x i32], ptr @table

declare i32 @printf(ptr noundef, ...)
declare void @use(ptr) #0
declare i32 @personality(...)

define dso_local noundef double @numbers(i32 %0, <2 x double> %v, { i32, i1 } %pair) local_unnamed_addr #0 {
1:
  %2 = add nuw nsw i32 %0, -1
  %3 = icmp slt i32 %2, 7
  %4 = sitofp i32 %2 to double
  %5 = fneg fast double %4
  %6 = fcmp nnan olt <2 x double> %v, <double 1.000000e+00, double 0x3FB999999999999A>
  %7 = select <2 x i1> %6, <2 x double> %v, <2 x double> zeroinitializer
  %8 = shufflevector <2 x double> %7, <2 x double> poison, <4 x i32> <i32 0, i32 1, i32 0, i32 1>
  %9 = insertelement <4 x double> %8, double %5, i64 0
  %10 = extractelement <4 x double> %9, i32 %0
  %11 = insertvalue { i32, i1 } %pair, i1 %3, 1
  %12 = extractvalue { i32, i1 } %11, 0
  %13 = freeze i32 %12
  ret double %10
}

define void @memory(ptr noalias align 8 %p, i64 %n) {
entry:
  %slot = alloca %"class.a::b", i64 %n, align 4
  %field = getelementptr inbounds %struct.S, ptr %p, i64 1, i32 2, i64 %n
  %x = load volatile i16, ptr %field, align 2, !range !0
  %y = load atomic i32, ptr getelementptr inbounds ([2 x i32], ptr @table, i64 0, i64 1) syncscope("singlethread") acquire, align 4
  store atomic i32 %y, ptr %slot release, align 4
  %old = atomicrmw add ptr %p, i32 %y seq_cst, align 4
  fence seq_cst
  store i32 %old, ptr @"odd name"
  ret void
}

define i32 @control(i32 %n, ptr %f) personality ptr @personality {
entry:
  br label %"the loop"

"the loop":
  %i = phi i32 [ 0, %entry ], [ %next, %"the loop" ], [ %next, %called ]
  %next = add i32 %i, 1
  switch i32 %next, label %"the loop" [
    i32 3, label %calls
    i32 5, label %never
  ]

calls:
  %count = tail call i32 (ptr, ...) @printf(ptr noundef @text, i32 %i) #0
  %r = call fast fastcc noundef double %f(double 1.0) [ "deopt"(i32 %count) ]
  call void asm sideeffect "nop", "~{memory}"()
  invoke void @use(ptr null) to label %called unwind label %pad

called:
  %more = icmp ne i32 %count, %n
  br i1 %more, label %"the loop", label %never, !llvm.loop !1

pad:
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %caught

never:
  unreachable
}

attributes #0 = { nounwind "target-cpu"="x86-64" }

!0 = !{i16 0, i16 9}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.count", i32 4}
