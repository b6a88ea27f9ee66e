// Assigning an enumeration's own value skips overload resolution. Nothing else may.
// RUN: cuda-lint-ir %s 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR --implicit-check-not=error: <%t

enum Kind { Array, Linear };
struct Convertible {
  operator Kind() const;
};
struct Description {
  Kind plain;
  volatile Kind shared;
};
Kind &operator|=(Kind &, Kind);

// CHECK-LABEL: define fill(
void fill(Description &to, Kind from, Convertible other) {
  // CHECK: store <Kind> {{.*}}, 1:Kind {{.*}} to.plain
  to.plain = Linear;
  // CHECK: store <Kind> {{.*}} volatile to.shared
  to.shared = from;
  // CHECK: call <Kind> Convertible::operator Kind
  to.plain = other;
  // CHECK: call {{.*}} operator|=
  to.plain |= from;
}

void wrong(const Description &to, Kind from) {
  // ERROR: [[#@LINE+1]]:{{.*}} error: cannot assign
  to.plain = Linear;
  // ERROR: [[#@LINE+1]]:{{.*}} error: assigning to 'Kind' from incompatible type 'int'
  from = 1;
}
