// Each piece comes from its own offset, and no access is wider than the record.
// RUN: compile --emit llvm-ir -O1
!three = !fir.type<three{a:!fir.array<3xi8>}>
!twelve = !fir.type<twelve{a:!fir.array<3xf32>}>
!mixed = !fir.type<mixed{a:i8,inner:!fir.type<inner{b:f64}>}>
module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  func.func private @take_three(!three) attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  func.func private @give_three() -> !three attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  func.func private @take_twelve(!twelve) attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  func.func private @take_mixed(!mixed) attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>}
  // CHECK-LABEL: define void @three(
  // CHECK: %[[BYTES:.*]] = load i24, ptr %0, align 1
  // CHECK: call void @take_three(i24 %[[BYTES]])
  // CHECK: %[[BACK:.*]] = {{.*}}call i24 @give_three()
  // CHECK: store i24 %[[BACK]], ptr %0, align 1
  func.func @three(%p: !fir.ref<!three>) {
    %0 = fir.load %p : !fir.ref<!three>
    fir.call @take_three(%0) : (!three) -> ()
    %1 = fir.call @give_three() : () -> !three
    fir.save_result %1 to %p : !three, !fir.ref<!three>
    return
  }
  // CHECK-LABEL: define void @twelve(
  // CHECK: %[[LOW:.*]] = load <2 x float>, ptr %0, align 4
  // CHECK: %[[AT:.*]] = getelementptr {{.*}} i8, ptr %0, i64 8
  // CHECK: %[[HIGH:.*]] = load float, ptr %[[AT]], align 4
  // CHECK: call void @take_twelve(<2 x float> %[[LOW]], float %[[HIGH]])
  func.func @twelve(%p: !fir.ref<!twelve>) {
    %0 = fir.load %p : !fir.ref<!twelve>
    fir.call @take_twelve(%0) : (!twelve) -> ()
    return
  }
  // CHECK-LABEL: define void @mixed(
  // CHECK: %[[LOW:.*]] = load i8, ptr %0
  // CHECK: %[[AT:.*]] = getelementptr {{.*}} i8, ptr %0, i64 8
  // CHECK: %[[HIGH:.*]] = load double, ptr %[[AT]]
  // CHECK: call void @take_mixed(i8 %[[LOW]], double %[[HIGH]])
  func.func @mixed(%p: !fir.ref<!mixed>) {
    %0 = fir.load %p : !fir.ref<!mixed>
    fir.call @take_mixed(%0) : (!mixed) -> ()
    return
  }
}
